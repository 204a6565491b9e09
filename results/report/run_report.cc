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
  if (const std::string company = describe_company(explanation); !company.empty())
    lines.push_back("The same signs show in " + company + '.');
  lines.insert(lines.end(), explanation.caveats.begin(), explanation.caveats.end());
  return lines;
}

std::string text_report(const Run& run, const Summary& summary, const ReportOptions& options) {
  const auto paint = [&](fmt::text_style style, const std::string& text) {
    return options.colour ? fmt::format(style, "{}", printable(text)) : printable(text);
  };
  const auto [word, sentence] = headline(run, summary);
  const bool has_but = summary.status == Status::kClean && word != "PASS";
  const auto tint = summary.status != Status::kClean ? fmt::terminal_color::red
                    : has_but                        ? fmt::terminal_color::yellow
                                                     : fmt::terminal_color::green;
  std::string out = paint(fmt::emphasis::bold | fg(tint), word) + (has_but ? " " : "  ") +
                    printable(sentence) + '\n';
  if (const std::string mean = mean_line(run, summary); !mean.empty())
    out += printable(mean) + '\n';
  const Table weights = readable_weights(weighted_changes(run), options.all);
  if (!weights.rows.empty()) out += '\n' + to_text(weights);

  const Shortlist list = shortlist(run, options);
  for (const auto& [op, findings] : list.groups) {
    out += '\n' + paint(fmt::emphasis::bold, op) + '\n';
    Table table{std::vector<std::string>(4)};
    for (const Finding& f : findings)
      table.rows.push_back({f.verdict, f.name, f.size, lines_in(f.detail)[0]});
    const std::vector<std::string> rows = lines_in(to_text(table, "  "));
    std::set<std::string> shown;
    for (auto row = rows.begin(); const Finding& finding : findings) {
      out += *row++ + '\n';
      // Further lines are a traceback, which the operator's cases often share.
      const std::vector<std::string> lines = lines_in(finding.detail);
      const bool is_new = shown.insert(finding.detail).second;
      for (std::size_t i = 1; is_new && i < lines.size(); ++i)
        out += "      " + printable(lines[i]) + '\n';
      for (const std::string& line :
           finding.explanation != nullptr ? reasons_of(*finding.explanation) : Values())
        out += "      " + printable(line) + '\n';
      out += "      " + paint(fmt::emphasis::faint, finding.command) + '\n';
    }
  }
  if (!list.omitted.empty()) out += '\n' + list.omitted + '\n';
  const Table cases = readable_cases(run, options.all);
  if (!cases.rows.empty()) out += '\n' + to_text(cases);
  if (!summary.omp.empty()) out += '\n' + to_text(readable_scores(summary.omp));
  for (const Table& more :
       {readable_regions(run, options.all), readable_rooflines(run), readable_bandwidths(run)}) {
    if (!more.rows.empty()) out += '\n' + to_text(more);
  }
  out += '\n';
  for (const std::string& line : remarks(run, options.invocation)) out += printable(line) + '\n';
  for (const std::string& line : context_lines(run))
    out += paint(fmt::emphasis::faint, line) + '\n';
  return out;
}

// Cuts the text at the end of a line, to what a comment on a pull request may hold.
std::string fit_comment(std::string text) {
  constexpr std::size_t kMostBytes = 60'000;
  if (text.size() <= kMostBytes) return text;
  text.resize(text.rfind('\n', kMostBytes) + 1);
  return text + "\n… and more than fits a comment; --all shows it.\n";
}

std::string markdown_report(const Run& run, const Summary& summary, const ReportOptions& options) {
  const auto [word, sentence] = headline(run, summary);
  std::string out = fmt::format("**{}** {}\n", word, escape_markdown(sentence));
  if (const std::string mean = mean_line(run, summary); !mean.empty())
    out += '\n' + escape_markdown(mean) + '\n';
  const Table weights = readable_weights(weighted_changes(run), options.all);
  if (!weights.rows.empty()) out += '\n' + to_markdown(weights);
  const Shortlist list = shortlist(run, options);
  Table table{{"verdict", "case", "size", "detail", "reproduce"}};
  for (const OperatorFindings& group : list.groups) {
    for (const Finding& f : group.findings) {
      table.rows.push_back({f.verdict, f.name, f.size, f.detail, f.command});
    }
  }
  if (!table.rows.empty()) out += '\n' + to_markdown(table);
  if (!list.omitted.empty()) out += '\n' + list.omitted + '\n';
  for (const Explanation& explanation : run.explanations) {
    out += fmt::format("\n**Why {} is slower**\n\n", escape_markdown(full_name(explanation)));
    for (const std::string& line : reasons_of(explanation))
      out += "- " + escape_markdown(line) + '\n';
  }
  const Table cases = readable_cases(run, options.all);
  if (!cases.rows.empty()) out += '\n' + to_markdown(cases);
  if (!summary.omp.empty()) out += '\n' + to_markdown(readable_scores(summary.omp));
  for (const Table& more :
       {readable_regions(run, options.all), readable_rooflines(run), readable_bandwidths(run)}) {
    if (!more.rows.empty()) out += '\n' + to_markdown(more);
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
