#include "results/site/run_data.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "results/judge/bandwidth.h"
#include "results/judge/crossover.h"
#include "results/judge/roofline.h"
#include "results/report/digest.h"
#include "results/report/headline.h"
#include "results/report/regions.h"
#include "results/report/units.h"
#include "results/report/weights.h"

namespace opbench::results {
namespace {

Table lines_of(const std::vector<std::string>& lines) {
  Table table{{"text"}};
  for (const std::string& line : lines) table.rows.push_back({line});
  return table;
}

Table case_rows(const Run& run, const CaseIds& ids) {
  std::unordered_map<std::string, const Decision*> decisions;
  for (const Decision& d : run.decisions) decisions[full_name(d)] = &d;
  Table table{{"id", "verdict", "value", "change", "below", "above", "size", "baseline", "gbs",
               "regret", "wrong", "note"}};
  for (const CaseResult& c : run.cases) {
    const std::string name = full_name(c);
    const Decision* d = decisions[name];
    const Interval ratio = c.ratio.value_or(Interval());
    const auto thousandths = [&](double share) {
      return c.ratio ? Cell(std::round(1000 * share)) : Cell();
    };
    const bool has_rate = c.time_ns() && c.bytes > 0;
    const bool is_paired = c.evidence == Evidence::kPaired || c.evidence == Evidence::kProcesses;
    table.rows.push_back(
        {ids.at(name), std::string(name_of(c.verdict)), cell(c.value),
         thousandths(ratio.estimate - 1), thousandths(ratio.estimate - ratio.low),
         thousandths(ratio.high - ratio.estimate),
         c.ratio && c.verdict != Verdict::kSame ? Cell(describe_size(c)) : Cell(),
         is_paired && c.gap == Gap::kNone ? cell(c.baseline.substr(0, 12)) : Cell(),
         has_rate ? Cell(std::round(10 * static_cast<double>(c.bytes) / *c.time_ns()) / 10)
                  : Cell(),
         d == nullptr ? 0 : std::round(100 * d->regret.estimate),
         d != nullptr && d->verdict == Ruling::kWrong,
         holds(c.waiver)                           ? describe(*c.waiver)
         : c.route == "fallback" && c.note.empty() ? "fallback"
                                                   : c.note});
  }
  return table;
}

Table finding_rows(const Run& run, const CaseIds& ids, const Invocation& invocation) {
  Table table{{"id", "verdict", "size", "detail", "company", "others", "command"}};
  for (const OperatorFindings& group : find_findings(run, invocation)) {
    for (const Finding& f : group.findings) {
      std::string others;
      for (const std::string& name : f.others) others += std::to_string(ids.at(name)) + ' ';
      table.rows.push_back(
          {ids.at(f.name), f.verdict, f.size, f.detail, f.company, others, f.command});
    }
  }
  return table;
}

// Returns what the chart of a curve shows, in words.
std::string describe_crossover(const Curve& curve, const Crossover& crossover) {
  const auto size = [&](std::size_t i) {
    const std::string extent = format_count(curve.points[i].elements);
    return curve.dimension.empty() ? extent + " elements" : curve.dimension + '=' + extent;
  };
  const auto [serial, parallel] = std::pair(crossover.serial_wins, crossover.parallel_wins);
  std::string text = serial ? "Serial wins by 10% or more up to " + size(*serial) + ". " : "";
  if (parallel) text += "Parallel wins by 10% or more from " + size(*parallel) + ". ";
  const auto between = std::span(curve.points)
                           .first(parallel.value_or(curve.points.size()))
                           .subspan(serial ? *serial + 1 : 0);
  if (between.empty())
    return serial && parallel ? text + "They cross in between, where no size was timed."
                              : trim(text);
  return text + (text.empty() ? "To win, a mode must be 10% faster, and" : "At the other sizes") +
         (std::ranges::all_of(between, &CurvePoint::is_judged)
              ? " neither does so throughout."
              : " some timings cannot be trusted.");
}

Table mode_rows(const Run& run) {
  Table table{{"kernel", "elements", "never", "always", "auto", "threads", "winner", "statement",
               "dimension"}};
  for (const Curve& curve : run.decisions.empty() ? std::vector<Curve>() : curves_of(run)) {
    const auto has_modes = [](const CurvePoint& p) { return p.never_ns && p.team_ns(); };
    if (is_count(curve.params) || std::ranges::count_if(curve.points, has_modes) < 2) continue;
    const Crossover crossover = find_crossover(curve);
    const std::string statement = describe_crossover(curve, crossover);
    const std::string kernel = curve.name();
    for (std::size_t i = 0; i < curve.points.size(); ++i) {
      const CurvePoint& p = curve.points[i];
      const char* winner = crossover.serial_wins && i <= *crossover.serial_wins       ? "never"
                           : crossover.parallel_wins && i >= *crossover.parallel_wins ? "always"
                                                                                      : "";
      table.rows.push_back({kernel, p.elements, cell(p.never_ns), cell(p.always_ns),
                            cell(p.auto_ns), std::int64_t{p.auto_threads}, winner, statement,
                            cell(curve.dimension)});
    }
  }
  return table;
}

// Groups decisions by dtype and size, in powers of four. As in the score, only trusted ones count.
Table regret_rows(const Run& run) {
  std::map<std::pair<std::string, std::int64_t>, std::vector<const Decision*>> groups;
  for (const Decision& d : run.decisions) {
    if (d.success)
      groups[{d.params["dtype"],
              std::int64_t{1} << std::ilogb(static_cast<double>(d.params.elements())) / 2 * 2}]
          .push_back(&d);
  }
  Table table{{"dtype", "elements", "decisions", "mean", "worst", "wrong"}};
  for (const auto& [key, members] : groups) {
    double sum = 0;
    double worst = 0;
    for (const Decision* d : members) {
      sum += std::log(d->regret.estimate);
      worst = std::max(worst, d->regret.estimate);
    }
    table.rows.push_back({key.first, key.second, std::ssize(members),
                          std::exp(sum / static_cast<double>(members.size())), worst,
                          std::ranges::count(members, Ruling::kWrong, &Decision::verdict)});
  }
  return table;
}

Table roofline_rows(const Run& run) {
  Table table{{"kernel", "name", "intensity", "rate", "roof", "peak", "bandwidth"}};
  for (const CaseResult& c : run.cases) {
    if (roof_share(c) && c.params["mode"] != "always")
      table.rows.push_back({kernel_name(c.params), c.name, flops_per_byte(c), cell(gflop_per_s(c)),
                            cell(roof_of(c)), c.roofline.peak_gflop_per_s,
                            c.roofline.peak_gb_per_s});
  }
  return table;
}

Table gpu_rows(const Run& run) {
  Table table{{"dtype", "cache", "elements", "gbs", "share", "shifted", "mixed"}};
  for (const Bandwidth& b : bandwidths(run.cases))
    table.rows.push_back({b.dtype, b.cache, b.elements, cell(b.gb_per_s), cell(b.copy_share),
                          cell(b.shifted_penalty), cell(b.mixed_penalty)});
  return table;
}

}  // namespace

std::vector<Member> headline_data(const Run& run) {
  const Headline line = headline(run, summarise(run));
  return {{"word", line.word}, {"text", line.text}, {"more", line.more}};
}

std::vector<Member> report_data(const Run& run, const CaseIds& ids, const Invocation& invocation) {
  std::vector<Member> members;
  members.emplace_back("context", lines_of(context_lines(run)));
  members.emplace_back("mean", mean_line(run, summarise(run)));
  members.emplace_back("weights", readable_weights(weighted_changes(run), true));
  members.emplace_back("findings", finding_rows(run, ids, invocation));
  members.emplace_back("cases", case_rows(run, ids));
  members.emplace_back("remarks", lines_of(remarks(run, invocation)));
  members.emplace_back("modes", mode_rows(run));
  members.emplace_back("regions", readable_regions(run, true));
  members.emplace_back("regret", regret_rows(run));
  members.emplace_back("roofline", roofline_rows(run));
  members.emplace_back("gpu", gpu_rows(run));
  return members;
}

}  // namespace opbench::results
