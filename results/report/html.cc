#include "results/report/html.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/ranges.h>

#include "results/judge/bandwidth.h"
#include "results/judge/crossover.h"
#include "results/judge/roofline.h"
#include "results/report/digest.h"
#include "results/report/explanation_report.h"
#include "results/report/headline.h"
#include "results/report/history_report.h"
#include "results/report/json.h"
#include "results/report/regions.h"
#include "results/report/table.h"
#include "results/report/units.h"

namespace opbench::results {
namespace {

constexpr const char* kPage =
#include "page.html.inc"
    ;
constexpr const char* kStyle =
#include "page.css.inc"
    ;
constexpr const char* kScript =
#include "charts.js.inc"
#include "explanations.js.inc"
#include "page.js.inc"
    ;

constexpr std::size_t kChartedRuns = 180;

Table lines_of(const std::vector<std::string>& lines) {
  Table table{{"text"}};
  for (const std::string& line : lines) table.rows.push_back({line});
  return table;
}

// Encodes each time as two base-64 digits that start at '0'. They count 1/256ths of an octave above
// `low`. A run without a time gets two spaces.
std::string pack(std::span<const float> times, double low) {
  std::string text;
  for (const float ns : times) {
    if (ns == 0) {
      text += "  ";
      continue;
    }
    const auto steps = std::min(std::lround(256 * std::log2(ns / low)), 4095L);
    text += {static_cast<char>('0' + steps / 64), static_cast<char>('0' + steps % 64)};
  }
  return text;
}

class Charts {
 public:
  explicit Charts(const Timeline& timeline)
      : timeline_(timeline),
        finder_(timeline),
        first_(timeline.runs.size() - std::min(timeline.runs.size(), kChartedRuns)) {
    for (const Track& track : timeline.tracks) tracks_[track.name] = &track;
    add_changes({}, finder_.shifts());
  }

  // Records the changes of the case in this row, and returns its cells `low` and `times`. Counts
  // are a plain list.
  std::vector<Cell> add_case(std::int64_t row, const std::string& name) {
    const auto found = tracks_.find(name);
    if (found == tracks_.end()) return {{}, {}};
    add_changes(row, finder_.changes_of(*found->second).changes);
    const auto times = std::span(found->second->times).subspan(first_);
    if (is_count(found->second->params)) return {{}, fmt::to_string(fmt::join(times, ","))};
    float low = HUGE_VALF;
    for (const float ns : times) low = ns > 0 ? std::min(low, ns) : low;
    return {double{low}, pack(times, low)};
  }

  Table runs() const {
    Table table{{"run", "started", "commit"}};
    for (const Moment& moment : std::span(timeline_.runs).subspan(first_))
      table.rows.push_back({moment.run, moment.started, moment.commit});
    return table;
  }

  const Table& changes() const { return changes_; }

 private:
  void add_changes(const Cell& row, const std::vector<Change>& changes) {
    for (const Change& change : changes) {
      if (change.first < first_) continue;
      changes_.rows.push_back({row, static_cast<std::int64_t>(change.first - first_), change.ratio,
                               std::string(name_of(change.cause)),
                               commit_range(timeline_, change)});
    }
  }

  const Timeline& timeline_;
  ChangeFinder finder_;
  std::size_t first_;
  std::unordered_map<std::string_view, const Track*> tracks_;
  Table changes_{{"row", "at", "ratio", "cause", "commits"}};  // A shift has no row.
};

Table case_rows(const Run& run, Charts& charts) {
  std::unordered_map<std::string, const Decision*> decisions;
  for (const Decision& d : run.decisions) decisions[full_name(d)] = &d;
  Table table{{"name", "verdict", "value", "gbs", "ratio", "change", "regret", "wrong", "note",
               "unit", "low", "times"}};
  for (const CaseResult& c : run.cases) {
    const Decision* d = decisions[full_name(c)];
    std::vector<Cell> row{
        full_name(c),
        std::string(name_of(c.verdict)),
        cell(c.value),
        c.time_ns() && c.bytes > 0 ? Cell(static_cast<double>(c.bytes) / *c.time_ns()) : Cell(),
        c.ratio ? Cell(c.ratio->estimate) : Cell(),
        c.ratio ? Cell(describe_size(c)) : Cell(),
        d == nullptr ? Cell() : d->regret.estimate,
        d != nullptr && d->verdict == Ruling::kWrong,
        holds(c.waiver)                           ? describe(*c.waiver)
        : c.route == "fallback" && c.note.empty() ? "fallback"
                                                  : c.note,
        unit_of(c.params)};
    std::ranges::move(charts.add_case(std::ssize(table.rows), full_name(c)),
                      std::back_inserter(row));
    table.rows.push_back(std::move(row));
  }
  return table;
}

Table finding_rows(const Run& run, const Invocation& invocation) {
  Table table{{"verdict", "name", "size", "detail", "command"}};
  for (const OperatorFindings& group : find_findings(run, invocation)) {
    for (const Finding& f : group.findings)
      table.rows.push_back({f.verdict, f.name, f.size, f.detail, f.command});
  }
  return table;
}

// The page gets the rows of all explanations in one table, in which each names its case and part.
void add_explanations(const Run& run, std::vector<Member>& members) {
  Table texts{{"name", "part", "text"}};
  Table frames;
  for (const Explanation& one : run.explanations) {
    const auto add = [&](const char* part, const Values& lines) {
      for (const std::string& line : lines) texts.rows.push_back({full_name(one), part, line});
    };
    add("diagnosis", diagnosis_of(one));
    add("caveat", one.caveats);
    add("company", {describe_company(one)});
    add("case", one.same_cause);
    add("evidence",
        {to_text(measure_table(one)), to_text(function_table(one)), to_text(loop_table(one))});
    Table own = flame_table(one);
    own.columns.emplace_back("of");
    frames.columns = own.columns;
    for (auto& row : own.rows)
      frames.rows.emplace_back(std::move(row)).emplace_back(full_name(one));
  }
  members.emplace_back("explanations", texts);
  members.emplace_back("frames", frames);
}

Table mode_rows(const Run& run) {
  Table table{
      {"kernel", "elements", "never", "always", "auto", "threads", "crossover", "dimension"}};
  for (const Curve& curve : run.decisions.empty() ? std::vector<Curve>() : curves_of(run)) {
    const auto has_modes = [](const CurvePoint& p) { return p.never_ns && p.team_ns(); };
    if (is_count(curve.params) || std::ranges::count_if(curve.points, has_modes) < 2) continue;
    const Crossover crossover = find_crossover(curve);
    for (std::size_t i = 0; const CurvePoint& p : curve.points) {
      table.rows.push_back({curve.name(), p.elements, cell(p.never_ns), cell(p.always_ns),
                            cell(p.auto_ns), std::int64_t{p.auto_threads},
                            i++ == crossover.certain(), cell(curve.dimension)});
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

std::string to_html(const Run& run, const Timeline& timeline, const Invocation& invocation) {
  Charts charts(timeline);
  std::vector<Member> members;
  members.emplace_back("cases", case_rows(run, charts));
  members.emplace_back("changes", charts.changes());
  members.emplace_back("runs", charts.runs());
  members.emplace_back("findings", finding_rows(run, invocation));
  add_explanations(run, members);
  members.emplace_back("remarks", lines_of(remarks(run, invocation)));
  members.emplace_back("modes", mode_rows(run));
  members.emplace_back("regions", readable_regions(run, true));
  members.emplace_back("regret", regret_rows(run));
  members.emplace_back("roofline", roofline_rows(run));
  members.emplace_back("gpu", gpu_rows(run));

  const auto [word, sentence] = headline(run, summarise(run));
  const std::vector<std::string> context = context_lines(run);
  return fmt::format(
      fmt::runtime(kPage), fmt::arg("word", word), fmt::arg("sentence", escape_xml(sentence)),
      fmt::arg("title", escape_xml(fmt::format("{} {}, {:.10}", run.info.build.library,
                                               run.info.suite, run.info.started))),
      fmt::arg("run", escape_xml(context[0])), fmt::arg("machine", escape_xml(context[1])),
      fmt::arg("style", kStyle),
      // Nothing in the data may end the element that holds it.
      fmt::arg("data", boost::replace_all_copy(to_json(members), "<", "\\u003c")),
      fmt::arg("script", kScript));
}

}  // namespace opbench::results
