#include "results/report/run_report.h"

#include <algorithm>
#include <set>

#include <fmt/color.h>
#include <fmt/format.h>

#include "results/report/digest.h"
#include "results/report/explanation_report.h"
#include "results/report/headline.h"
#include "results/report/regions.h"
#include "results/report/run_tables.h"
#include "results/report/units.h"
#include "results/report/weights.h"

namespace opbench::results {
namespace {

constexpr std::size_t kMaxOperators = 20;
constexpr std::size_t kMaxFindingsEach = 18;
constexpr std::ptrdiff_t kCleanLines = 12;
constexpr std::ptrdiff_t kClosingLines =
    4;  // These are a blank one, the context, and the next step.

struct Shortlist {
  std::vector<OperatorFindings> groups;
  std::string omitted;  // This sentence says how many findings were left out, if any were.
};

Shortlist shortlist(const Run& run, const ReportOptions& options) {
  Shortlist list{find_findings(run, options.invocation, !options.all), ""};
  if (options.all) return list;
  // The more operators there are, the fewer findings each one shows.
  const std::size_t each =
      std::max<std::size_t>(2 * kMaxFindingsEach / std::max<std::size_t>(list.groups.size(), 2), 2);
  std::size_t omitted = 0;
  for (std::size_t i = 0; i < list.groups.size(); ++i) {
    auto& findings = list.groups[i].findings;
    const std::size_t kept = std::min(findings.size(), i < kMaxOperators ? each : 0);
    omitted += findings.size() - kept;
    findings.resize(kept);
  }
  list.groups.resize(std::min(list.groups.size(), kMaxOperators));
  if (omitted > 0) {
    list.omitted = fmt::format("… and {}; --all shows them.",
                               count_of(static_cast<std::int64_t>(omitted), "smaller finding"));
  }
  return list;
}

Values reasons_of(const Explanation& explanation) {
  Values lines = diagnosis_of(explanation);
  lines.insert(lines.end(), explanation.caveats.begin(), explanation.caveats.end());
  return lines;
}

// The user has asked for these tables, by comparing or auditing.
std::vector<Table> main_tables(const Run& run, bool all) {
  std::vector tables{readable_cases(run, all), readable_regions(run, all)};
  std::erase_if(tables, [](const Table& table) { return table.rows.empty(); });
  return tables;
}

// These sum the run up. Without `all`, each is left out unless it is short.
std::vector<Table> side_tables(const Run& run, const Summary& summary, bool all) {
  std::vector tables{readable_scores(summary.omp, all), readable_bandwidths(run, all),
                     readable_rooflines(run)};
  std::erase_if(tables, [&](const Table& table) {
    return table.rows.empty() || (!all && table.rows.size() > kShortTableRows);
  });
  return tables;
}

std::string paint(const ReportOptions& options, fmt::text_style style, const std::string& text) {
  return options.colour ? fmt::format(style, "{}", printable(text)) : printable(text);
}

std::string text_of_findings(const OperatorFindings& group, const ReportOptions& options) {
  std::string out = '\n' + paint(options, fmt::emphasis::bold, group.op) + '\n';
  Table table{std::vector<std::string>(4)};
  for (const Finding& f : group.findings)
    table.rows.push_back({f.verdict, f.name, f.size, lines_in(f.detail)[0]});
  const std::vector<std::string> rows = lines_in(to_text(table, "  "));
  std::set<std::string> shown;
  for (auto row = rows.begin(); const Finding& finding : group.findings) {
    out += *row++ + '\n';
    // Further lines are a traceback, which the operator's cases often share.
    Values lines = shown.insert(finding.detail).second ? lines_in(finding.detail) : Values(1);
    lines.erase(lines.begin());
    if (finding.explanation != nullptr)
      std::ranges::move(reasons_of(*finding.explanation), std::back_inserter(lines));
    if (!finding.company.empty()) lines.push_back(finding.company);
    for (const std::string& line : lines) out += "      " + printable(line) + '\n';
    out += "      " + paint(options, fmt::emphasis::faint, finding.command) + '\n';
  }
  return out;
}

std::string next_step(const Run& run, const Summary& summary, const Shortlist& list,
                      const ReportOptions& options, bool has_left_out) {
  const auto step = [&](const char* purpose, const std::string& words) {
    const std::string& database = options.invocation.database;
    return fmt::format("{}: {} {}{}", purpose, shell_word(options.invocation.program), words,
                       database.empty() ? "" : option("db", database));
  };
  const Finding* worst = list.groups.empty() ? nullptr : list.groups[0].findings.data();
  if (worst != nullptr && worst->verdict == "slower" && worst->explanation == nullptr &&
      !run.info.is_imported() && !is_unpaired(run))
    return step("To find the cause", fmt::format("check {} --explain 1", run.info.number));
  if (!options.all && (has_left_out || summary.ratios == 0 || worst != nullptr))
    return step("For every case and table", fmt::format("check {} --all", run.info.number));
  if (run.info.compared)
    return step("For charts", fmt::format("report {} --html report.html", run.info.number));
  return step("To browse the history", "site opbench-site");
}

std::string text_report(const Run& run, const Summary& summary, const ReportOptions& options) {
  const auto [word, sentence, more] = headline(run, summary);
  const bool is_clean = summary.status == Status::kClean;
  const bool has_but = is_clean && word != "PASS";
  const auto tint = !is_clean ? fmt::terminal_color::red
                    : has_but ? fmt::terminal_color::yellow
                              : fmt::terminal_color::green;
  std::string out = paint(options, fmt::emphasis::bold | fg(tint), word) + (has_but ? " " : "  ") +
                    printable(sentence) + '\n';
  for (const std::string& line : {more, mean_line(run, summary)})
    out += line.empty() ? "" : printable(line) + '\n';
  const auto lines_of = [](const std::string& text) { return std::ranges::count(text, '\n'); };
  // Only what the user has asked for may make a clean run's report longer.
  std::ptrdiff_t room =
      is_clean && !options.all ? kCleanLines - lines_of(out) - kClosingLines : PTRDIFF_MAX;

  const Table weights = readable_weights(weighted_changes(run), options.all);
  if (!weights.rows.empty()) out += '\n' + to_text(weights);
  const Shortlist list = shortlist(run, options);
  for (const OperatorFindings& group : list.groups) out += text_of_findings(group, options);
  if (!list.omitted.empty()) out += '\n' + list.omitted + '\n';
  for (const Table& table : main_tables(run, options.all)) out += '\n' + to_text(table);

  Values notes = remarks(run, options.invocation);
  const bool has_left_out = std::ssize(notes) > room;
  if (has_left_out) {
    const std::string rest = count_of(std::ssize(notes) - room + 1, "more remark");
    notes.resize(static_cast<std::size_t>(room));
    notes.back() = "… and " + rest + '.';
  }
  room -= std::ssize(notes);
  for (const Table& table : side_tables(run, summary, options.all)) {
    const std::string text = '\n' + to_text(table);
    if (lines_of(text) > room) continue;
    room -= lines_of(text);
    out += text;
  }
  out += '\n';
  for (const std::string& line : notes) out += printable(line) + '\n';
  for (const std::string& line : context_lines(run))
    out += paint(options, fmt::emphasis::faint, line) + '\n';
  return out + printable(next_step(run, summary, list, options, has_left_out)) + '\n';
}

// Cuts the text at the end of a line, to what a comment on a pull request may hold.
std::string fit_comment(std::string text) {
  constexpr std::size_t kMostBytes = 60'000;
  if (text.size() <= kMostBytes) return text;
  text.resize(text.rfind('\n', kMostBytes) + 1);
  return text + "\n… and more than fits a comment; --all shows it.\n";
}

std::string markdown_report(const Run& run, const Summary& summary, const ReportOptions& options) {
  const Headline first = headline(run, summary);
  std::string out = fmt::format("**{}** {}\n", first.word, escape_markdown(first.sentences()));
  if (const std::string mean = mean_line(run, summary); !mean.empty())
    out += '\n' + escape_markdown(mean) + '\n';
  const Table weights = readable_weights(weighted_changes(run), options.all);
  if (!weights.rows.empty()) out += '\n' + to_markdown(weights);
  const Shortlist list = shortlist(run, options);
  Table table{{"verdict", "case", "size", "detail", "reproduce"}};
  for (const OperatorFindings& group : list.groups) {
    for (const Finding& f : group.findings) {
      table.rows.push_back({f.verdict, f.name, f.size,
                            f.company.empty() ? f.detail : f.detail + ". " + f.company, f.command});
    }
  }
  if (!table.rows.empty()) out += '\n' + to_markdown(table);
  if (!list.omitted.empty()) out += '\n' + list.omitted + '\n';
  for (const Explanation& explanation : run.explanations) {
    out += fmt::format("\n**Why {} is slower**\n\n", escape_markdown(full_name(explanation)));
    for (const std::string& line : reasons_of(explanation))
      out += "- " + escape_markdown(line) + '\n';
  }
  for (const auto& tables :
       {main_tables(run, options.all), side_tables(run, summary, options.all)}) {
    for (const Table& more : tables) out += '\n' + to_markdown(more);
  }
  out += '\n';
  for (const auto& lines : {remarks(run, options.invocation), context_lines(run)}) {
    for (const std::string& line : lines) out += "- " + escape_markdown(line) + '\n';
  }
  return out;
}

}  // namespace

std::string render(const Run& run, const ReportOptions& options) {
  const Summary summary = summarise(run);
  switch (options.format) {
    case Format::kJson:
      return to_json(json_members(run, summary, options.invocation));
    case Format::kCsv:
      return to_csv(flat_table(run, options.invocation));
    case Format::kMarkdown:
      return options.all ? markdown_report(run, summary, options)
                         : fit_comment(markdown_report(run, summary, options));
    case Format::kTable:
      break;
  }
  return text_report(run, summary, options);
}

}  // namespace opbench::results
