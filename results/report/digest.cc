#include "results/report/digest.h"

#include <algorithm>
#include <functional>
#include <map>
#include <unordered_map>

#include <fmt/ranges.h>

#include "results/judge/bandwidth.h"
#include "results/judge/estimate.h"
#include "results/judge/roofline.h"
#include "results/report/findings.h"
#include "results/report/fixes.h"
#include "results/report/headline.h"
#include "results/report/table.h"
#include "results/report/units.h"
#include "results/report/weights.h"

namespace opbench::results {
namespace {

constexpr std::size_t kMaxReasons = 5;
constexpr std::size_t kFewCases = 40;

// This maps a reason to the names of the cases that share it.
using Reasons = std::map<std::string, std::vector<std::string>>;

std::string example_of(const std::vector<std::string>& names) {
  return fmt::format("({}{})", names[0], names.size() > 1 ? ", …" : "");
}

void add_remarks(std::vector<std::string>& lines, const std::string& noun, std::string_view verdict,
                 const Reasons& reasons) {
  std::vector<const Reasons::value_type*> order;
  for (const auto& entry : reasons) order.push_back(&entry);
  std::ranges::stable_sort(order, std::greater(),
                           [](const auto* entry) { return entry->second.size(); });
  std::int64_t rest = 0;
  for (std::size_t i = 0; i < order.size(); ++i) {
    const auto& [reason, names] = *order[i];
    if (i >= kMaxReasons) {
      rest += std::ssize(names);
      continue;
    }
    lines.push_back(fmt::format("{} {}: {} {}", count_of(std::ssize(names), noun), verdict, reason,
                                example_of(names)));
  }
  if (rest > 0)
    lines.push_back(fmt::format("{} {} for other reasons", count_of(rest, noun), verdict));
}

void add_speedups(std::vector<std::string>& lines, const Run& run) {
  const CaseResult* best = nullptr;
  std::int64_t count = 0;
  for (const CaseResult& c : run.cases) {
    if (c.verdict != Verdict::kFaster) continue;
    ++count;
    if (best == nullptr || c.ratio.value().estimate < best->ratio.value().estimate) best = &c;
  }
  if (best == nullptr) return;
  lines.push_back(fmt::format("{} faster; the most: {}  {}  {}", count_of(count, "case"),
                              full_name(*best), describe_size(*best), describe_change(*best)));
}

template <class Item>
void add_waived(std::vector<std::string>& lines, const std::string& noun,
                const std::vector<Item>& items, const auto& is_meant) {
  Reasons waivers;
  for (const Item& item : items) {
    if (holds(item.waiver) && is_meant(item))
      waivers[describe(*item.waiver)].push_back(full_name(item));
  }
  for (const auto& [waiver, names] : waivers) {
    lines.push_back(
        fmt::format("{} {} {}", count_of(std::ssize(names), noun), waiver, example_of(names)));
  }
}

Cell percent(std::optional<double> share, bool with_sign) {
  if (!share) return {};
  return with_sign ? fmt::format("{:+.1f}%", 100 * *share) : fmt::format("{:.0f}%", 100 * *share);
}

// Adds a line for each cause of a gap, which says how to fix it.
void add_gaps(std::vector<std::string>& lines, const Run& run, const Invocation& invocation) {
  const Fixes fixes(run, invocation);
  std::map<std::tuple<Gap, std::string, std::string>, std::vector<const CaseResult*>> causes;
  for (const auto* cases : {&run.cases, &run.left_out}) {
    for (const CaseResult& c : *cases) {
      if (c.gap != Gap::kNone && c.gap != Gap::kNoise && c.gap != Gap::kOutput && !holds(c.waiver))
        causes[{c.gap, c.note, c.library}].push_back(&c);
    }
  }
  Reasons unchecked;
  Reasons blind;
  for (const auto& [cause, cases] : causes) {
    // A fix may name its case.
    const std::string reason =
        fixes.describe(*cases[0]) +
        (fixes.of(*cases[0]) == fixes.of(*cases.back()) ? "" : ", and likewise for each");
    for (const CaseResult* c : cases)
      (c->gap == Gap::kSystem ? blind : unchecked)[reason].push_back(full_name(*c));
  }
  add_remarks(lines, "case", "unchecked", unchecked);
  add_remarks(lines, "case", "in a blind spot", blind);
}

std::vector<OmpScore> by_policy(const std::vector<OmpScore>& scores) {
  std::vector<OmpScore> sums;
  for (const OmpScore& s : scores) {
    auto sum = std::ranges::find(sums, s.policy, &OmpScore::policy);
    if (sum == sums.end()) sum = sums.insert(sum, {s.policy.empty() ? "" : "all dtypes", s.policy});
    sum->right += s.right;
    sum->wrong += s.wrong;
    sum->inconclusive += s.inconclusive;
    if (s.scored == 0) continue;
    const double share = s.scored / static_cast<double>(sum->scored += s.scored);
    sum->mean_regret = std::pow(sum->mean_regret, 1 - share) * std::pow(s.mean_regret, share);
    sum->worst_regret = std::max(sum->worst_regret, s.worst_regret);
  }
  return sums;
}

}  // namespace

std::string mean_line(const Run& run, const Summary& summary) {
  Values weighted;
  for (const WeightedChange& change : weighted_changes(run)) weighted.push_back(describe(change));
  if (!weighted.empty() || !run.info.compared || !summary.geomean)
    return fmt::to_string(fmt::join(weighted, " "));
  return fmt::format("Geometric mean of {}: {}", count_of(summary.ratios, "ratio"),
                     format_ratio(*summary.geomean));
}

std::vector<std::string> context_lines(const Run& whole) {
  const RunInfo& info = whole.info;
  const bool has_parts = !whole.parts.empty();
  std::string run = fmt::format("Run {}: ", info.number);
  if (info.compared)
    run += fmt::format("base {}, {}", info.compared->base,
                       has_parts ? "" : "candidate " + info.compared->candidate + ", ");
  run += (info.is_imported() ? fmt::format("{:.10}, imported from ", info.started) : "suite ") +
         info.suite;
  if (!info.label.empty()) run += ", label " + info.label;
  if (info.shard.number > 0)
    run += fmt::format(", shard {}/{}", info.shard.number, info.shard.count);
  if (info.shard.number == 0 && info.shard.count > 0)
    run += ", " + count_of(info.shard.count, "shard");
  run += has_parts ? ", subjects " : info.subject.option == "program" ? ", program " : ", library ";
  run += info.build.library;
  if (!info.build.hash.empty()) run += fmt::format(" {:.8}", info.build.hash);
  if (const std::string& python = info.subject.python;
      !python.empty() && !has_parts && !(info.compared && info.compared->candidate == python))
    run += " in " + python;
  if (!info.isa.empty() && !has_parts)
    run +=
        fmt::format(" ({}{})", info.library_path.empty() ? "" : "opbench's loops use ", info.isa);
  if (!info.git_commit.empty()) {
    run += fmt::format(", commit {:.8}{}", info.git_commit, info.git_dirty ? " with changes" : "");
  }
  if (!info.finished.empty() && !info.is_imported()) run += ", " + format_duration(info.seconds);
  return {run, "Machine: " + info.machine.kind()};
}

std::vector<std::string> loop_remarks(const Run& run) {
  std::vector<double> costs;
  std::int64_t short_cases = 0;
  for (const CaseResult& c : run.cases) {
    const auto cost = c.counters.find("loop_ns");
    if (cost == c.counters.end() || !c.time_ns() || c.params.empty()) continue;
    costs.push_back(cost->second);
    if (cost->second > *c.time_ns() / 10) ++short_cases;
  }
  if (costs.empty()) return {};
  return {fmt::format(
      "Each time includes the loop's own cost, {} a call{}.", format_time(median(costs)),
      short_cases == 0 ? "" : ", which is over a tenth of " + count_of(short_cases, "case"))};
}

std::vector<std::string> remarks(const Run& run, const Invocation& invocation) {
  std::vector<std::string> lines;
  if (run.is_excerpt) {
    lines.push_back(fmt::format(
        "No later run has measured these findings of run {0} again; `opbench check {0}` shows all "
        "of it.",
        run.info.number));
  }
  if (!run.info.gpu_problem.empty())
    lines.push_back("A GPU is required, but " + run.info.gpu_problem);
  for (const OtherRun& other : run.others)
    lines.push_back(fmt::format("Also, {}: `opbench check {}`", describe(other), other.number));
  const auto is_slower = [](const CaseResult& c) { return c.verdict == Verdict::kSlower; };
  add_waived(lines, "slowdown", run.cases, is_slower);
  add_waived(lines, "wrong decision", run.decisions, [](const Decision& /*d*/) { return true; });
  const auto is_changed = [](const CaseResult& c) { return c.verdict == Verdict::kChanged; };
  add_waived(lines, "changed result", run.cases, is_changed);
  add_waived(lines, "uncompared case", run.cases,
             [&](const CaseResult& c) { return !is_slower(c) && !is_changed(c); });
  add_gaps(lines, run, invocation);
  if (is_unpaired(run)) {
    lines.emplace_back(
        "These results were measured at different times, so a change may be the machine's, and a "
        "small one cannot be seen. Give `compare` the two programs to pair them.");
  }
  add_speedups(lines, run);
  Reasons fallbacks;
  for (const CaseResult& c : run.cases) {
    if (c.route == "fallback")
      fallbacks["the sparse inputs were made dense first"].push_back(full_name(c));
  }
  add_remarks(lines, "case", "on the fallback", fallbacks);
  for (const Verdict verdict : {Verdict::kSame, Verdict::kEnvironment, Verdict::kLayout,
                                Verdict::kInconclusive, Verdict::kNew, Verdict::kSkipped}) {
    Reasons reasons;
    for (const CaseResult& c : run.cases) {
      if (c.verdict == verdict && c.gap == Gap::kNone && !c.note.empty())
        reasons[c.note].push_back(full_name(c));
    }
    add_remarks(lines, "case", name_of(verdict), reasons);
  }
  if (!run.left_out.empty())
    lines.emplace_back("The view `left_out` names the cases that the budget left out.");
  for (const Ruling ruling : {Ruling::kInconclusive, Ruling::kNotAudited}) {
    Reasons decisions;
    for (const Decision& d : run.decisions) {
      if (d.verdict == ruling) decisions[d.note].push_back(full_name(d));
    }
    add_remarks(lines, "decision", name_of(ruling), decisions);
  }
  const auto is_eager = [](const Region& r) { return r.is_wrong() && r.is_parallel(); };
  if (std::ranges::any_of(run.decisions, [&](const Decision& d) {
        return std::ranges::any_of(d.regions, is_eager);
      })) {
    lines.emplace_back(
        "A region's gain is that of a plain loop, so branch around its pragma. A false `if` clause "
        "still pays for a team of one.");
  }
  std::ranges::move(loop_remarks(run), std::back_inserter(lines));
  if (run.info.finished.empty() && !run.info.plan.empty() && run.info.missing_shards.empty())
    lines.emplace_back("Unless it is still going, `opbench run --resume` finishes it.");
  if (summarise(run).open_findings() > 0) {
    if (!run.info.compared)
      lines.emplace_back(
          "If a finding is intended, `opbench accept` it; to put it off, `opbench mute` it.");
    if (reads_trailers(run.info))
      lines.emplace_back(
          "A commit approves the findings that match its trailer `Opbench-Accept: GLOB`.");
  }
  return lines;
}

Table readable_scores(std::vector<OmpScore> scores, bool all) {
  if (!all && scores.size() > kShortTableRows) scores = by_policy(scores);
  Table table{{"OpenMP", "right", "wrong", "inconclusive", "mean regret", "worst"}};
  const bool has_policies = std::ranges::any_of(scores, [](const OmpScore& s) {
    return !s.dtype.empty() && s.policy != find_axis("policy")->fallback;
  });
  for (const OmpScore& s : scores) {
    const auto figure = [&](double value, int decimals) {
      return s.scored > 0 ? Cell(fmt::format("{:.{}f}", value, decimals)) : Cell();
    };
    table.rows.push_back({s.dtype.empty() ? (s.policy.empty() ? "audit" : "no dtype")
                          : has_policies  ? s.dtype + " " + s.policy
                                          : s.dtype,
                          format_count(s.right), format_count(s.wrong),
                          format_count(s.inconclusive), figure(s.mean_regret, 3),
                          figure(s.worst_regret, 2)});
  }
  return table;
}

Table readable_bandwidths(const Run& run, bool all) {
  Table table{{"GPU", "elements", "cases", "GB/s", "of a copy", "shifted takes", "mixed takes"}};
  std::vector<Bandwidth> rows = bandwidths(run.cases);
  if (!all && rows.size() > kShortTableRows) {
    const std::int64_t most = std::ranges::max(rows, {}, &Bandwidth::elements).elements;
    std::erase_if(rows, [&](const Bandwidth& b) { return b.elements < most; });
  }
  for (const Bandwidth& b : rows) {
    table.rows.push_back(
        {b.cache == find_axis("cache")->fallback ? b.dtype : b.dtype + " " + b.cache,
         format_count(b.elements), b.cases, fmt::format("{:.1f}", b.gb_per_s.value_or(0)),
         percent(b.copy_share, false), percent(b.shifted_penalty, true),
         percent(b.mixed_penalty, true)});
  }
  return table;
}

Table readable_rooflines(const Run& run) {
  std::vector<const CaseResult*> cases;
  for (const CaseResult& c : run.cases) {
    if (gflop_per_s(c)) cases.push_back(&c);
  }
  const auto key_of = [&](const CaseResult* c) {
    return cases.size() <= kFewCases ? full_name(*c) : kernel_name(c->params);
  };
  std::map<std::string, const CaseResult*> best;
  for (const CaseResult* c : cases) {
    const CaseResult*& known = best[key_of(c)];
    if (known == nullptr || gflop_per_s(*c) > gflop_per_s(*known)) known = c;
  }
  Table table{{cases.size() <= kFewCases ? "roofline" : "roofline, best of each kernel", "GFLOP/s",
               "FLOP/byte", "roof", "of it", "bound by"}};
  for (const CaseResult* c : cases) {
    if (best[key_of(c)] != c) continue;
    const std::optional<double> roof = roof_of(*c);
    table.rows.push_back({full_name(*c), fmt::format("{:.1f}", gflop_per_s(*c).value_or(0)),
                          fmt::format("{:.2f}", flops_per_byte(*c)),
                          roof ? fmt::format("{:.1f}", *roof) : "", percent(roof_share(*c), false),
                          !roof                                  ? ""
                          : *roof < c->roofline.peak_gflop_per_s ? "bandwidth"
                                                                 : "arithmetic"});
  }
  return table;
}

Table readable_cases(const Run& run, bool all) {
  const auto is_listed = [&](const CaseResult& c) {
    return all ||
           (run.info.compared && (run.cases.size() <= kFewCases || c.verdict == Verdict::kFaster ||
                                  c.verdict == Verdict::kNew || c.verdict == Verdict::kMissing));
  };
  std::unordered_map<std::string, std::string> choices;
  for (const Decision& d : run.decisions) {
    choices[full_name(d)] = fmt::format("{}, regret {:.2f}", name_of(d.verdict), d.regret.estimate);
  }
  Table table{{"case", "time", "GB/s", "threads", "change", "verdict", "decision", "note"}};
  if (std::ranges::any_of(run.cases, is_count, &CaseResult::params)) table.columns[1] = "value";
  const bool has_copies =
      std::ranges::any_of(run.cases, [](const CaseResult& c) { return c.copy_ns.has_value(); });
  const bool has_routes = std::ranges::any_of(
      run.cases, [](const CaseResult& c) { return !c.route.empty() && c.route != "dense"; });
  if (has_routes) table.columns.insert(table.columns.begin() + 4, "route");
  const bool has_flops = std::ranges::any_of(
      run.cases, [](const CaseResult& c) { return gflop_per_s(c).has_value(); });
  if (has_flops) table.columns.insert(table.columns.begin() + 3, "GFLOP/s");
  if (has_copies) table.columns.insert(table.columns.begin() + 3, "of a copy");
  for (const CaseResult& c : run.cases) {
    if (!is_listed(c)) continue;
    std::vector<Cell> row{
        full_name(c),       {}, {}, {}, {}, std::string(name_of(c.verdict)), choices[full_name(c)],
        lines_in(c.note)[0]};
    if (c.value) {
      row[1] = value_cell(c.value, c.params);
      if (c.bytes > 0 && c.time_ns())
        row[2] = fmt::format("{:.1f}", static_cast<double>(c.bytes) / *c.time_ns());
      if (!is_on_gpu(c.params)) row[3] = std::int64_t{c.threads_used};
    }
    if (c.ratio) row[4] = describe_size(c);
    if (has_routes) row.insert(row.begin() + 4, c.route);
    if (const std::optional<double> rate = gflop_per_s(c); has_flops)
      row.insert(row.begin() + 3, rate ? fmt::format("{:.1f}", *rate) : "");
    if (has_copies) row.insert(row.begin() + 3, percent(copy_share(c), false));
    table.rows.push_back(std::move(row));
  }
  return without_empty_columns(with_times(std::move(table)));
}

}  // namespace opbench::results
