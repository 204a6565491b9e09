#include "results/report/run_tables.h"

#include <cmath>
#include <unordered_map>

#include "results/judge/bandwidth.h"
#include "results/judge/coverage.h"
#include "results/report/findings.h"

namespace opbench::results {
namespace {

template <class T>
std::vector<T> operator+(std::vector<T> left, const std::vector<T>& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

using Names = std::vector<std::string>;
using Cells = std::vector<Cell>;

Cell integer(std::int64_t value) { return value; }
Cell word(Named auto value) { return std::string(name_of(value)); }
Cell when(bool condition, const Cell& value) { return condition ? value : Cell(); }

Cell word(const std::optional<Waiver>& waiver) {
  if (!holds(waiver)) return {};
  if (waiver->kind == Waiver::Kind::kShared) return "shared";
  return waiver->kind == Waiver::Kind::kAccepted ? "accepted" : "muted";
}

Names axis_columns() {
  return {"case",   "op",        "pass",    "dtype",   "shape",   "elements", "mode",
          "device", "alignment", "threads", "request", "storage", "density",  "backend"};
}

// An imported case has no axes.
Cells axis_cells(const std::string& name, const Axes& a) {
  if (a.op.empty()) return Cells{name} + Cells(axis_columns().size() - 1);
  return {name,
          a.op,
          a.pass,
          a.dtype,
          a.shape,
          a.elements,
          a.mode,
          a.device,
          a.alignment,
          integer(a.threads),
          a.request,
          a.storage,
          when(a.storage != "dense", a.density),
          a.backend};
}

// In CSV these come last, so that the columns before them keep their places.
Names late_columns() { return {"policy", "cache"}; }
Cells late_cells(const Axes& a) { return {cell(a.policy), cell(a.cache)}; }

Names coverage_columns() { return {"coverage", "gap"}; }

Cells coverage_cells(const CaseResult& c) {
  return {word(coverage_of(c)), when(c.gap != Gap::kNone, word(c.gap))};
}

// `table` has a row for each of the run's cases.
Table with_last_columns(Table table, const Run& run) {
  table.columns = table.columns + Names{"copy_share", "alignment_penalty"} + coverage_columns();
  const auto penalties = alignment_penalties(run.cases);
  for (std::size_t i = 0; i < run.cases.size(); ++i) {
    const CaseResult& c = run.cases[i];
    table.rows[i] = std::move(table.rows[i]) + Cells{cell(copy_share(c)), cell(penalties[i])} +
                    coverage_cells(c);
  }
  return table;
}

Record coverage_record(const Summary& summary) {
  Record record;
  for (const std::string_view name : names_of(Coverage())) {
    record.names.emplace_back(name);
    record.values.emplace_back(summary.count(from_name<Coverage>(name)));
  }
  return record;
}

Table left_out_table(const Run& run) {
  Table table{Names{"case"} + coverage_columns() + Names{"mend", "waiver"}};
  for (const CaseResult& c : run.left_out)
    table.rows.push_back(Cells{c.name} + coverage_cells(c) +
                         Cells{cell(mend_of(c.gap, run.info)), word(c.waiver)});
  return table;
}

Table other_runs_table(const Run& run) {
  Table table{{"run", "library", "status"}};
  for (const auto& [number, library, status] : run.others)
    table.rows.push_back({number, library, integer(static_cast<int>(status))});
  return table;
}

Table bandwidth_table(const Run& run) {
  Table table{{"dtype", "elements", "cache", "cases", "gb_per_s", "copy_share", "shifted_penalty",
               "mixed_penalty"}};
  for (const Bandwidth& b : bandwidths(run.cases)) {
    table.rows.push_back({b.dtype, b.elements, b.cache, b.cases, cell(b.gb_per_s),
                          cell(b.copy_share), cell(b.shifted_penalty), cell(b.mixed_penalty)});
  }
  return table;
}

Names result_columns() {
  return axis_columns() + Names{"time_ns",  "ratio",        "ratio_low", "ratio_high", "verdict",
                                "evidence", "threads_used", "route",     "gb_per_s",   "note"};
}

Cells result_cells(const CaseResult& c) {
  const bool timed = c.time_ns.has_value();
  const bool compared = c.ratio.has_value();
  const Interval ratio = c.ratio.value_or(Interval{});
  return axis_cells(c.name, c.axes) +
         Cells{cell(c.time_ns),
               when(compared, ratio.estimate),
               when(compared, ratio.low),
               when(compared, ratio.high),
               word(c.verdict),
               word(c.evidence),
               when(timed, integer(c.threads_used)),
               cell(c.route),
               when(timed && (c.bytes > 0 || !c.axes.op.empty()),
                    static_cast<double>(c.bytes) / c.time_ns.value_or(1)),
               cell(c.note)};
}

}  // namespace

Table axes_table(const std::vector<Axes>& cases, const Table& more) {
  Table table{axis_columns() + more.columns + late_columns()};
  for (std::size_t i = 0; i < cases.size(); ++i) {
    table.rows.push_back(axis_cells(case_name(cases[i]), cases[i]) +
                         (more.rows.empty() ? Cells() : more.rows[i]) + late_cells(cases[i]));
  }
  return table;
}

Table case_table(const Run& run) {
  Table table{result_columns() + Names{"threshold", "waiver", "mend"} + late_columns()};
  for (const CaseResult& c : run.cases) {
    table.rows.push_back(result_cells(c) +
                         Cells{c.threshold.value_or(run.info.limits.threshold), word(c.waiver),
                               cell(mend_of(c.gap, run.info))} +
                         late_cells(c.axes));
  }
  return with_last_columns(std::move(table), run);
}

Table dependency_table(const std::vector<Dependency>& dependencies) {
  Table table{{"name", "path", "hash"}};
  for (const auto& [name, path, hash] : dependencies) table.rows.push_back({name, path, hash});
  return table;
}

Table decision_table(const std::vector<Decision>& decisions) {
  Table table{{"case",     "op",         "pass",        "dtype",    "shape",
               "elements", "always_ns",  "auto_ns",     "never_ns", "threads_used",
               "regret",   "regret_low", "regret_high", "verdict",  "success",
               "note",     "waiver",     "threads",     "policy",   "cache"}};
  for (const Decision& d : decisions) {
    table.rows.push_back({d.name,
                          d.axes.op,
                          d.axes.pass,
                          d.axes.dtype,
                          d.axes.shape,
                          d.axes.elements,
                          d.always_ns,
                          d.auto_ns,
                          d.never_ns,
                          integer(d.threads_used),
                          d.regret.estimate,
                          d.regret.low,
                          d.regret.high,
                          word(d.verdict),
                          cell(d.success),
                          cell(d.note),
                          word(d.waiver),
                          integer(d.axes.threads),
                          d.axes.policy,
                          d.axes.cache});
  }
  return table;
}

Table score_table(const std::vector<OmpScore>& scores) {
  Table table{{"dtype", "decisions", "wrong", "inconclusive", "success_rate", "mean_regret",
               "worst_regret", "within_10_percent", "policy"}};
  for (const OmpScore& s : scores) {
    const bool scored = s.scored > 0;
    table.rows.push_back({s.dtype, integer(s.decisions), integer(s.wrong), integer(s.inconclusive),
                          when(scored, s.success_rate), when(scored, s.mean_regret),
                          when(scored, s.worst_regret), when(scored, s.near_rate), s.policy});
  }
  return table;
}

Table flat_table(const Run& run) {
  std::unordered_map<std::string, const Decision*> decisions;
  for (const Decision& d : run.decisions) decisions[d.name] = &d;
  Table table{Names{"run"} + result_columns() +
              Names{"regret", "omp_verdict", "omp_waiver", "threshold", "waiver"} + late_columns()};
  for (const CaseResult& c : run.cases) {
    const Decision* d = decisions[c.name];
    table.rows.push_back(
        Cells{run.info.number} + result_cells(c) +
        (d == nullptr ? Cells(3) : Cells{d->regret.estimate, word(d->verdict), word(d->waiver)}) +
        Cells{c.threshold.value_or(run.info.limits.threshold), word(c.waiver)} +
        late_cells(c.axes));
  }
  return with_last_columns(std::move(table), run);
}

std::vector<Member> run_members(const RunInfo& info, const Summary& summary) {
  return {{"run", info.number},
          {"status", integer(static_cast<int>(summary.status))},
          {"started", info.started},
          {"finished", cell(info.finished)},
          {"seconds", when(!info.finished.empty(), info.seconds)},
          {"command", info.command},
          {"suite", info.suite},
          {"label", cell(info.label)},
          {"git_commit", cell(info.git_commit)},
          {"git_dirty", when(!info.git_commit.empty(), info.git_dirty)},
          {"machine", info.machine.kind()},
          {"library", info.build.library},
          {"library_hash", info.build.hash},
          {"compiler", info.build.compiler},
          {"flags", info.build.flags},
          {"isa", info.isa},
          {"openmp_runtime", cell(info.build.openmp_runtime)},
          {"openmp_settings", info.openmp_settings},
          {"uuid", info.uuid}};
}

std::vector<Member> json_members(const Run& run, const Summary& summary) {
  std::vector<Member> members = run_members(run.info, summary);
  members.emplace_back("coverage", coverage_record(summary));
  const Interval mean = summary.geomean.value_or(Interval{NAN, NAN, NAN});
  members.insert(
      members.end(),
      {{"geomean", mean.estimate}, {"geomean_low", mean.low}, {"geomean_high", mean.high}});
  members.emplace_back("shift_run", run.shift ? Cell(run.shift->run) : Cell());
  members.emplace_back("shift_ratio", run.shift ? Cell(run.shift->ratio) : Cell());
  members.emplace_back("gpu_problem", cell(run.info.gpu_problem));
  const auto [shard, shards] = run.info.shard;
  members.emplace_back("shard", when(shard > 0, integer(shard)));
  members.emplace_back("shards", when(shards > 0, integer(shards)));
  Table missing{{"shard"}};
  for (const int number : run.info.missing_shards) missing.rows.push_back({integer(number)});
  members.emplace_back("missing_shards", missing);
  members.emplace_back("left_out", left_out_table(run));
  members.emplace_back("other_runs", other_runs_table(run));
  if (const auto& sides = run.info.compared) {
    members.insert(members.end(), {{"base", sides->base}, {"candidate", sides->candidate}});
  }
  members.emplace_back("dependencies", dependency_table(run.info.dependencies));
  members.emplace_back("cases", case_table(run));
  members.emplace_back("omp", decision_table(run.decisions));
  members.emplace_back("omp_summary", score_table(summary.omp));
  members.emplace_back("gpu_summary", bandwidth_table(run));
  return members;
}

}  // namespace opbench::results
