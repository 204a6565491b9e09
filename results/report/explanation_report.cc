#include "results/report/explanation_report.h"

#include <cmath>

#include <fmt/ranges.h>

#include "results/explain/causes.h"
#include "results/explain/location.h"
#include "results/report/json.h"
#include "results/report/units.h"
#include "results/run.h"
#include "results/secrets.h"

namespace opbench::results {
namespace {

constexpr std::size_t kMostFunctions = 8;
constexpr std::size_t kMostSteps = 16;
constexpr std::size_t kMostLoopLines = 40;
constexpr std::size_t kLoopColumns = 56;
// A function or a frame with less of the time than this is left out.
constexpr double kLeastShown = 0.005;

struct Measure {
  std::string name;
  double before = 0;
  double now = 0;
  std::string (*format)(double) = [](double n) {
    return n < 10 ? fmt::format("{:.2g}", std::round(10 * std::max(n, 0.0)) / 10)
                  : format_count(std::llround(n));
  };
};

std::vector<Measure> measures_of(const Explanation& explanation) {
  const Profile& a = explanation.baseline;
  const Profile& b = explanation.candidate;
  std::vector<Measure> all{{"time", a.time_ns, b.time_ns, format_time},
                           {"threads", 1.0 * a.threads, 1.0 * b.threads}};
  if (a.counts && b.counts) {
    all.insert(all.end(),
               {{"instructions", a.counts->instructions, b.counts->instructions},
                {"loads and stores", a.counts->accesses, b.counts->accesses},
                {"simulated L1 misses", a.counts->cache_misses, b.counts->cache_misses},
                {"simulated mispredictions", a.counts->mispredictions, b.counts->mispredictions}});
  }
  for (const auto& [name, value] : a.hardware) {
    if (b.hardware.contains(name)) all.push_back({name, value, b.hardware.at(name)});
  }
  if (a.allocations && b.allocations) {
    all.insert(all.end(), {{"allocations", *a.allocations, *b.allocations},
                           {"peak memory", a.peak_bytes, b.peak_bytes, format_bytes}});
  }
  all.push_back({"page faults", a.page_faults, b.page_faults});
  return all;
}

// The greatest difference in time comes first.
Values functions_shown(const Explanation& explanation) {
  const Profile& a = explanation.baseline;
  const Profile& b = explanation.candidate;
  Values names;
  for (const Profile* profile : {&b, &a}) {
    for (const auto& [name, function] : profile->functions) {
      if (function.share >= kLeastShown && !contains(names, name)) names.push_back(name);
    }
  }
  std::ranges::stable_sort(names, std::greater(), [&](const std::string& name) {
    return std::abs(b.ns_of(b.function(name).share) - a.ns_of(a.function(name).share));
  });
  names.resize(std::min(names.size(), kMostFunctions));
  return names;
}

// Of a long loop, the stretch with the most samples is shown.
Values loop_lines(Code loop) {
  const Values text = without_addresses(loop);
  std::size_t first = 0;
  double most = 0;
  double share = 0;
  for (std::size_t end = 0; end < loop.size(); ++end) {
    share += loop[end].share - (end >= kMostLoopLines ? loop[end - kMostLoopLines].share : 0);
    if (share <= most + 1e-9) continue;
    most = share;
    first = end + 1 - std::min(end + 1, kMostLoopLines);
  }
  Values lines;
  for (std::size_t i = first; i < std::min(loop.size(), first + kMostLoopLines); ++i) {
    const double percent = 100 * loop[i].share;
    lines.push_back(fmt::format("{:>4} {:.{}}",
                                percent < 0.5 ? "" : fmt::format("{:.0f}%", percent), text[i],
                                kLoopColumns));
  }
  if (lines.size() < loop.size())
    lines.push_back(fmt::format("     … and {} more", loop.size() - lines.size()));
  return lines;
}

// Returns the share of a function with all that it calls.
double share_within(const Profile& profile, const std::string& name) {
  double sum = 0;
  for (const auto& [stack, share] : profile.stacks) sum += contains(stack, name) ? share : 0;
  return sum;
}

void add_frames(const Explanation& explanation, Values& path, double start, Table& table) {
  const auto shares_below = [&](const Profile& profile) {
    std::map<std::string, double> shares;
    for (const auto& [stack, share] : profile.stacks) {
      if (stack.size() > path.size() && std::equal(path.begin(), path.end(), stack.begin()))
        shares[stack[path.size()]] += share;
    }
    return shares;
  };
  const auto before = shares_below(explanation.baseline);
  for (const auto& [name, share] : shares_below(explanation.candidate)) {
    if (share < kLeastShown) continue;
    // If the baseline reached the function by another path, this frame gets its part of that time.
    const double share_before = before.contains(name)
                                    ? before.at(name)
                                    : share_within(explanation.baseline, name) * share /
                                          share_within(explanation.candidate, name);
    table.rows.push_back({"frame", name, std::ssize(path), start, share,
                          explanation.baseline.ns_of(share_before),
                          explanation.candidate.ns_of(share)});
    path.push_back(name);
    add_frames(explanation, path, start, table);
    path.pop_back();
    start += share;
  }
}

Table path_table(const Location& location, const Profile& profile) {
  Table table{{"function", "line", "package", "baseline_ns", "candidate_ns"}};
  for (const CallStep& step : location.path) {
    table.rows.push_back({step.name, cell(step.line), cell(profile.function(step.name).package),
                          step.before_ns, step.now_ns});
  }
  return table;
}

// Of a long path, the middle is left out.
Table readable_path(const Location& location) {
  Table table{{"from the case down", "line", "baseline", "candidate"}};
  for (std::size_t i = 0; const CallStep& step : location.path) {
    const bool is_new = step.is_new && step.replaced.empty() && step.before_ns < step.now_ns / 4;
    ++i;
    if (i <= kMostSteps / 2 || i + kMostSteps / 2 > location.path.size()) {
      table.rows.push_back({step.name, step.line, is_new ? Cell() : step.before_ns, step.now_ns});
    } else if (i == kMostSteps / 2 + 1) {
      table.rows.push_back({"…", "", "", ""});
    }
  }
  return with_times(std::move(table));
}

Location location_of(const Explanation& explanation) {
  return shows_a_loss(explanation) ? locate_loss(explanation) : Location();
}

std::string explanation_json(const Explanation& explanation) {
  const Profile& a = explanation.baseline;
  const Profile& b = explanation.candidate;
  Table measures{{"measure", "baseline", "candidate"}};
  for (const Measure& m : measures_of(explanation))
    measures.rows.push_back({m.name, m.before, m.now});
  Table functions{{"function", "baseline_ns", "candidate_ns", "baseline_instructions",
                   "candidate_instructions"}};
  for (const std::string& name : functions_shown(explanation)) {
    functions.rows.push_back({name, a.ns_of(a.function(name).share),
                              b.ns_of(b.function(name).share),
                              a.counts ? Cell(a.function(name).instructions) : Cell(),
                              b.counts ? Cell(b.function(name).instructions) : Cell()});
  }
  const Suspect suspect = suspect_of(explanation);
  Table loops{{"build", "function", "vector_bits", "disassembly"}};
  const auto add_loop = [&](const char* build, const std::string& name, Code loop) {
    loops.rows.push_back({build, name, std::int64_t{vector_bits(loop)},
                          fmt::to_string(fmt::join(without_addresses(loop), "\n"))});
  };
  add_loop("baseline", suspect.baseline_name, suspect.baseline_loop);
  add_loop("candidate", suspect.name, suspect.loop);
  Table caveats{{"text"}};
  for (const std::string& text : explanation.caveats) caveats.rows.push_back({text});
  const Location location = location_of(explanation);
  return to_json({{"case", explanation.id.name},
                  {"ratio", explanation.ratio.estimate},
                  {"causes", cause_table(explanation)},
                  {"diagnosis", fmt::to_string(fmt::join(diagnosis_of(explanation), "\n"))},
                  {"ratio_low", explanation.ratio.low},
                  {"ratio_high", explanation.ratio.high},
                  {"verdict", std::string(name_of(explanation.verdict))},
                  {"run", explanation.run},
                  {"baseline_hash", a.hash},
                  {"baseline_commit", cell(a.commit)},
                  {"measures", measures},
                  {"functions", functions},
                  {"hot_loops", loops},
                  {"caveats", caveats},
                  {"function", cell(location.function)},
                  {"line", cell(location.line)},
                  {"package", cell(location.package)},
                  {"path", path_table(location, b)}});
}

std::string describe_build(const Profile& profile) {
  return fmt::format("{:.8}", profile.hash) +
         (profile.commit.empty() ? "" : fmt::format(" (commit {:.8})", profile.commit));
}

}  // namespace

// Where no kind of cause in the code is known, the place of the loss stands as one.
Table cause_table(const Explanation& explanation) {
  const Location location = location_of(explanation);
  const Cell function = cell(location.function.empty() && !suspect_of(explanation).loop.empty()
                                 ? suspect_of(explanation).name
                                 : location.function);
  Table table{{"kind", "evidence", "function"}};
  if (!location.text.empty() &&
      (explanation.causes.empty() || explanation.causes[0].kind == Explanation::Kind::kBuild))
    table.rows.push_back({"location", location.text, function});
  for (const auto& [kind, evidence] : explanation.causes)
    table.rows.push_back({std::string(name_of(kind)), evidence, function});
  return table;
}

Values diagnosis_of(const Explanation& explanation) {
  if (!shows_a_loss(explanation)) {
    return {fmt::format("There is no slowdown to explain: run {} found a change of {}.",
                        explanation.run, format_ratio(explanation.ratio))};
  }
  Values lines;
  if (const Location location = locate_loss(explanation); !location.text.empty())
    lines.push_back("location: " + location.text);
  for (const auto& [kind, evidence] : explanation.causes)
    lines.push_back(fmt::format("{}: {}", name_of(kind), evidence));
  if (lines.empty())
    lines.emplace_back("The evidence names no cause, and no function holds half of the loss.");
  return lines;
}

Table measure_table(const Explanation& explanation) {
  Table table{{"for one call", "baseline", "candidate", "change"}};
  for (const Measure& m : measures_of(explanation)) {
    const std::string before = m.format(m.before);
    const std::string now = m.format(m.now);
    const bool has_ratio = m.before >= 1 && m.now >= 1 && std::abs(m.now / m.before - 1) > 0.001;
    table.rows.push_back({m.name, before, now, has_ratio ? format_change(m.now / m.before) : ""});
  }
  return table;
}

Table function_table(const Explanation& explanation) {
  const Profile& a = explanation.baseline;
  const Profile& b = explanation.candidate;
  Table table{{"function", "baseline", "candidate", "of the case"}};
  if (a.counts && b.counts) table.columns.emplace_back("instructions");
  const auto time = [](double ns) { return ns > 0 ? ns : Cell(); };
  for (const std::string& name : functions_shown(explanation)) {
    const double before = a.ns_of(a.function(name).share);
    const double now = b.ns_of(b.function(name).share);
    table.rows.push_back({name, time(before), time(now),
                          fmt::format("{:+.1f}%", 100 * (now - before) / a.ns_of(1))});
    if (!a.counts || !b.counts) continue;
    table.rows.back().emplace_back(format_count(std::llround(a.function(name).instructions)) +
                                   " → " +
                                   format_count(std::llround(b.function(name).instructions)));
  }
  return with_times(std::move(table));
}

Table loop_table(const Explanation& explanation) {
  const Suspect suspect = suspect_of(explanation);
  Values before = loop_lines(suspect.baseline_loop);
  Values now = loop_lines(suspect.loop);
  Table table{{fmt::format("baseline: {:.{}}", suspect.baseline_name, kLoopColumns - 5),
               fmt::format("candidate: {:.{}}", suspect.name, kLoopColumns - 6)}};
  if (suspect.loop.empty() ||
      without_addresses(suspect.loop) == without_addresses(suspect.baseline_loop))
    return table;
  before.resize(std::max(before.size(), now.size()));
  now.resize(before.size());
  for (std::size_t i = 0; i < now.size(); ++i) table.rows.push_back({before[i], now[i]});
  return table;
}

Table diagnosis_table(const Explanation& explanation) {
  Table table{{"section", "text", "depth", "start", "width", "before_ns", "now_ns"}};
  // A caveat may quote a program, and a cause may quote a compiler's flags.
  const auto add = [&](const char* section, const std::string& text) {
    if (text.empty()) return;
    auto& row = table.rows.emplace_back(table.columns.size());
    row[0] = section;
    row[1] = Secrets(split(text, " ")).hide(text);
  };
  for (const std::string& line : diagnosis_of(explanation)) add("cause", line);
  for (const std::string& line : explanation.caveats) add("caveat", line);
  for (const std::string& name : explanation.same_cause)
    add("same_cause", name.substr(with_library(explanation.library, "").size()));
  for (const Table& evidence :
       {measure_table(explanation), function_table(explanation), loop_table(explanation)})
    add("evidence", evidence.rows.empty() ? "" : to_text(evidence));
  Values path;
  add_frames(explanation, path, 0, table);
  return table;
}

std::string render(const Explanation& explanation, Format format) {
  if (format == Format::kJson) return explanation_json(explanation);
  if (format == Format::kCsv) return to_csv(cause_table(explanation));
  const bool markdown = format == Format::kMarkdown;
  const auto line = [&](const std::string& text, const char* indent = "") {
    return markdown ? "- " + escape_markdown(text) + '\n' : indent + printable(text) + '\n';
  };
  std::string out =
      line(fmt::format("{}  {}  {}", explanation.id.name, name_of(explanation.verdict),
                       format_ratio(explanation.ratio)));
  out += line(fmt::format("Run {}: build {} against its baseline {}", explanation.run,
                          describe_build(explanation.candidate),
                          describe_build(explanation.baseline)));
  out += markdown ? "\n**Diagnosis**\n\n" : "\nDiagnosis\n";
  for (const std::string& text : diagnosis_of(explanation)) out += line(text, "  ");
  for (const Table& table : {readable_path(location_of(explanation)), measure_table(explanation),
                             function_table(explanation)}) {
    if (!table.rows.empty()) out += '\n' + render(table, "", format);
  }
  if (const Table loops = loop_table(explanation); !loops.rows.empty())
    out += markdown ? "\n    " + trim(to_text(loops, "    ")) + '\n' : '\n' + to_text(loops);
  if (!explanation.caveats.empty()) out += '\n';
  for (const std::string& caveat : explanation.caveats) out += line(caveat);
  return out;
}

}  // namespace opbench::results
