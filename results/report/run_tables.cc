#include "results/report/run_tables.h"

#include <unordered_map>

#include <fmt/ranges.h>

#include "results/judge/bandwidth.h"
#include "results/judge/coverage.h"
#include "results/judge/roofline.h"
#include "results/report/explanation_report.h"
#include "results/report/fixes.h"
#include "results/report/regions.h"
#include "results/report/weights.h"

namespace opbench::results {
namespace {

// A row has more cells than a table shows. The table's list of columns picks from them.
using Row = std::unordered_map<std::string_view, Cell>;

constexpr const char* kAxisColumns =
    "case,op,pass,dtype,shape,elements,mode,device,alignment,threads,request,storage,density,"
    "backend";
constexpr const char* kResultColumns =
    "time_ns,ratio,ratio_low,ratio_high,verdict,evidence,threads_used,route,gb_per_s,note";
constexpr const char* kLastColumns =
    "policy,cache,copy_share,alignment_penalty,coverage,gap,gflop_per_s,roof_share";

Cell integer(std::int64_t value) { return value; }
Cell word(Named auto value) { return cell(std::string(name_of(value))); }
Cell only_if(bool condition, const Cell& value) { return condition ? value : Cell(); }

Cell word(const std::optional<Waiver>& waiver) {
  if (!holds(waiver)) return {};
  if (waiver->kind == Waiver::Kind::kShared) return "shared";
  return waiver->kind == Waiver::Kind::kAccepted ? "accepted" : "muted";
}

// Released columns keep their places, so the axes that came later follow them.
Table table_with(const Values& lists) {
  return {with_later_axes(split(fmt::to_string(fmt::join(lists, ",")), ","))};
}

void add_row(Table& table, const std::string& name, const Parameters& params, Row row) {
  row["case"] = name;
  row["elements"] = only_if(!params["shape"].empty(), params.elements());
  std::vector<Cell>& cells = table.rows.emplace_back();
  for (const std::string& column : table.columns) {
    const auto found = row.find(column);
    cells.push_back(found != row.end() ? std::move(found->second) : axis_cell(params, column));
  }
}

Table result_table(Table table, const std::vector<CaseResult>& cases, const Run& run,
                   const Invocation& invocation) {
  const Fixes fixes(run, invocation);
  if (std::ranges::any_of(cases, [](const CaseResult& c) { return is_count(c.params); }))
    table.columns.insert(table.columns.end(), {"metric", "value", "unit", "baseline_value"});
  if (!run.parts.empty()) table.columns.emplace_back("library");
  std::unordered_map<std::string, const Decision*> decisions;
  for (const Decision& d : run.decisions) decisions[full_name(d)] = &d;
  const auto penalties = alignment_penalties(cases);
  for (const CaseResult& c : cases) {
    const Interval ratio = c.ratio.value_or(Interval{NAN, NAN, NAN});
    const Decision* d = decisions[full_name(c)];
    const bool has_rate = c.time_ns() && (c.bytes > 0 || !c.params.empty());
    add_row(table, c.name, c.params,
            {{"run", run.info.number},
             {"library", c.library},
             {"time_ns", cell(c.time_ns())},
             {"value", cell(c.value)},
             {"metric", metric_of(c.params)},
             {"unit", unit_of(c.params)},
             {"baseline_value", cell(c.baseline_value)},
             {"baseline_commit", cell(c.baseline_commit)},
             {"ratio", only_if(c.ratio.has_value(), ratio.estimate)},
             {"ratio_low", only_if(c.ratio.has_value(), ratio.low)},
             {"ratio_high", only_if(c.ratio.has_value(), ratio.high)},
             {"verdict", word(c.verdict)},
             {"evidence", word(c.evidence)},
             {"threads_used", only_if(c.value.has_value(), integer(c.threads_used))},
             {"route", cell(c.route)},
             {"gb_per_s", only_if(has_rate, static_cast<double>(c.bytes) / c.value.value_or(1))},
             {"note", cell(c.note)},
             {"regret", d == nullptr ? Cell() : d->regret.estimate},
             {"omp_verdict", d == nullptr ? Cell() : word(d->verdict)},
             {"omp_waiver", d == nullptr ? Cell() : word(d->waiver)},
             {"threshold", c.threshold.value_or(run.info_of(c.library).limits.threshold)},
             {"waiver", word(c.waiver)},
             {"mend", cell(fixes.of(c))},
             {"copy_share", cell(copy_share(c))},
             {"alignment_penalty", cell(penalties[table.rows.size()])},
             {"gflop_per_s", cell(gflop_per_s(c))},
             {"roof_share", cell(roof_share(c))},
             {"coverage", word(coverage_of(c))},
             {"gap", word(c.gap)}});
  }
  return table;
}

Table decision_table(const Run& run) {
  Table table = table_with({"case,op,pass,dtype,shape,elements,always_ns,auto_ns,never_ns",
                            "threads_used,regret,regret_low,regret_high,verdict,success,note",
                            "waiver,threads,policy,cache"});
  if (!run.parts.empty()) table.columns.emplace_back("library");
  for (const Decision& d : run.decisions) {
    add_row(table, d.name, d.params,
            {{"library", d.library},
             {"always_ns", d.always_ns},
             {"auto_ns", d.auto_ns},
             {"never_ns", d.never_ns},
             {"threads_used", integer(d.threads_used)},
             {"regret", d.regret.estimate},
             {"regret_low", d.regret.low},
             {"regret_high", d.regret.high},
             {"verdict", word(d.verdict)},
             {"success", cell(d.success)},
             {"note", cell(d.note)},
             {"waiver", word(d.waiver)}});
  }
  return table;
}

JsonObject coverage_record(const Summary& summary) {
  JsonObject record;
  for (const std::string_view name : names_of(Coverage())) {
    record.names.emplace_back(name);
    record.values.emplace_back(summary.count(from_name<Coverage>(name)));
  }
  return record;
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

Table subject_table(const Run& run) {
  Table table{{"library", "library_hash", "library_path", "compiler", "flags"}};
  for (const RunInfo& part : run.parts) {
    const Build& build = part.build;
    table.rows.push_back(
        {build.library, cell(build.hash), cell(part.library_path), build.compiler, build.flags});
  }
  return table;
}

Table dependency_table(const std::vector<Dependency>& dependencies) {
  Table table{{"name", "path", "hash"}};
  for (const Dependency& one : dependencies) table.rows.push_back({one.name, one.path, one.hash});
  return table;
}

Table counter_table(const std::vector<CaseResult>& cases) {
  Table table{{"case", "counter", "value"}};
  for (const CaseResult& c : cases) {
    for (const auto& [name, value] : c.counters) table.rows.push_back({full_name(c), name, value});
  }
  return table;
}

// A case that was joined to an explained one has that one's causes.
Table cause_rows(const std::vector<Explanation>& explanations) {
  Table table{{"case", "kind", "evidence", "explained_case", "function"}};
  for (const Explanation& one : explanations) {
    Values names = one.same_cause;
    names.insert(names.begin(), full_name(one));
    const Table causes = cause_table(one);
    for (const std::string& name : names) {
      for (const auto& row : causes.rows)
        table.rows.push_back({name, row[0], row[1], full_name(one), row[2]});
    }
  }
  return table;
}

Table score_table(const std::vector<OmpScore>& scores) {
  Table table{{"dtype", "decisions", "wrong", "inconclusive", "success_rate", "mean_regret",
               "worst_regret", "within_10_percent", "policy"}};
  for (const OmpScore& s : scores) {
    const bool scored = s.scored > 0;
    table.rows.push_back({s.dtype, integer(s.decisions), integer(s.wrong), integer(s.inconclusive),
                          only_if(scored, s.success_rate), only_if(scored, s.mean_regret),
                          only_if(scored, s.worst_regret), only_if(scored, s.near_rate), s.policy});
  }
  return table;
}

}  // namespace

Cell axis_cell(const Parameters& params, const std::string& axis) {
  const std::string& text = params[axis];
  const Axis::Type type = find_axis(axis)->type;
  if (type == Axis::Type::kInteger) return cell(parse_number<std::int64_t>(text));
  return type == Axis::Type::kReal ? cell(parse_number<double>(text)) : cell(text);
}

Table case_list(const std::vector<Case>& cases, const Table& more) {
  Table table = table_with({kAxisColumns, "policy,cache"});
  table.columns.insert(std::ranges::find(table.columns, "policy"), more.columns.begin(),
                       more.columns.end());
  for (const auto& [name, params] : cases) {
    Row row;
    for (std::size_t k = 0; k < more.columns.size(); ++k)
      row[more.columns[k]] = more.rows[table.rows.size()][k];
    add_row(table, name, params, row);
  }
  return table;
}

Table flat_table(const Run& run, const Invocation& invocation) {
  return result_table(table_with({"run", kAxisColumns, kResultColumns,
                                  "regret,omp_verdict,omp_waiver,threshold,waiver", kLastColumns}),
                      run.cases, run, invocation);
}

std::vector<Member> run_members(const RunInfo& info, const Summary& summary) {
  return {{"run", info.number},
          {"status", integer(static_cast<int>(summary.status))},
          {"started", info.started},
          {"finished", cell(info.finished)},
          {"seconds", only_if(!info.finished.empty(), info.seconds)},
          {"command", info.command},
          {"suite", info.suite},
          {"label", cell(info.label)},
          {"git_commit", cell(info.git_commit)},
          {"git_dirty", only_if(!info.git_commit.empty(), info.git_dirty)},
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

std::vector<Member> json_members(const Run& run, const Summary& summary,
                                 const Invocation& invocation) {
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
  members.emplace_back("shard", only_if(shard > 0, integer(shard)));
  members.emplace_back("shards", only_if(shards > 0, integer(shards)));
  Table missing{{"shard"}};
  for (const int number : run.info.missing_shards) missing.rows.push_back({integer(number)});
  members.emplace_back("missing_shards", missing);
  members.emplace_back("left_out", result_table({{"case", "coverage", "gap", "mend", "waiver"}},
                                                run.left_out, run, invocation));
  members.emplace_back("other_runs", other_runs_table(run));
  if (const auto& sides = run.info.compared) {
    members.insert(members.end(), {{"base", sides->base}, {"candidate", sides->candidate}});
  }
  if (!run.parts.empty()) members.emplace_back("subjects", subject_table(run));
  members.emplace_back("dependencies", dependency_table(run.info.dependencies));
  members.emplace_back(
      "cases", result_table(table_with({kAxisColumns, kResultColumns, "threshold,waiver,mend",
                                        kLastColumns, "baseline_commit"}),
                            run.cases, run, invocation));
  members.emplace_back("omp", decision_table(run));
  members.emplace_back("regions", region_table(run));
  members.emplace_back("omp_summary", score_table(summary.omp));
  members.emplace_back("gpu_summary", bandwidth_table(run));
  members.emplace_back("counters", counter_table(run.cases));
  if (const auto changes = weighted_changes(run); !changes.empty())
    members.emplace_back("weighted", weight_table(changes));
  if (!run.explanations.empty()) members.emplace_back("causes", cause_rows(run.explanations));
  return members;
}

}  // namespace opbench::results
