#include "results/store/reader.h"

#include <fmt/format.h>

#include "results/error.h"
#include "results/store/case_columns.h"
#include "results/store/waivers.h"

namespace opbench::results {
namespace {

constexpr std::string_view kWaivable = "(verdict = 'slower' OR gap NOT NULL)";

std::vector<CaseResult> read_cases(Database& database, std::int64_t run,
                                   std::string_view condition = "TRUE") {
  std::vector<CaseResult> cases;
  Rows rows = database.query(
      fmt::format("SELECT {}, verdict, evidence, note, time_ns, threads_used, route, bytes, hash,"
                  " threshold, copy_ns, gap, ratio, ratio_low, ratio_high FROM result"
                  " JOIN bench_case ON bench_case.id = case_id"
                  " LEFT JOIN build ON build.id = baseline_id"
                  " WHERE run_id = ? AND {} ORDER BY case_id",
                  kCaseColumns, condition),
      run);
  while (rows.next()) {
    CaseResult& result = cases.emplace_back();
    read_case(rows, result.name, result.axes);
    rows.read(result.verdict, result.evidence, result.note, result.time_ns, result.threads_used,
              result.route, result.bytes, result.baseline, result.threshold, result.copy_ns,
              result.gap);
    if (const auto ratio = rows.get<std::optional<double>>()) {
      result.ratio = Interval{*ratio, rows.get<double>(), rows.get<double>()};
    }
  }
  return cases;
}

std::vector<CaseResult> read_left_out(Database& database, const RunInfo& info) {
  std::vector<CaseResult> cases;
  Rows rows = database.query(
      fmt::format("SELECT {}, coverage FROM left_out JOIN bench_case ON name = case_name"
                  " JOIN agenda ON run_id = run AND case_id = id"
                  " WHERE run = ? AND library = ? ORDER BY shard, position",
                  kCaseColumns),
      info.number, info.build.library);
  while (rows.next()) {
    CaseResult& result = cases.emplace_back();
    read_case(rows, result.name, result.axes);
    result.verdict = Verdict::kSkipped;
    result.note = "the budget left it out";
    if (rows.get<Coverage>() == Coverage::kUnchecked) result.gap = Gap::kBudget;
  }
  return cases;
}

std::optional<Shift> read_shift(Database& database, std::int64_t run) {
  Rows rows = database.query(
      "SELECT since.id, run.shift_ratio FROM run JOIN run since ON since.uuid = run.shift_since"
      " WHERE run.id = ?",
      run);
  if (!rows.next()) return std::nullopt;
  return Shift{rows.get<std::int64_t>(), rows.get<double>()};
}

void read_shards(Database& database, RunInfo& info) {
  Rows rows = database.query("SELECT plan, shard, shards FROM run WHERE id = ?", info.number);
  if (rows.next()) rows.read(info.plan, info.shard.number, info.shard.count);
  for (int shard = 1; info.shard.number == 0 && shard <= info.shard.count; ++shard) {
    if (!database.value<std::string>("SELECT finished FROM shard WHERE run_id = ? AND number = ?",
                                     info.number, shard))
      info.missing_shards.push_back(shard);
  }
}

std::vector<Decision> read_decisions(Database& database, std::int64_t run,
                                     std::string_view condition = "TRUE") {
  std::vector<Decision> decisions;
  Rows rows = database.query(
      fmt::format("SELECT {}, always_ns, auto_ns, never_ns, threads_used, regret, regret_low,"
                  " regret_high, verdict, success, note, shared FROM decision"
                  " JOIN bench_case ON bench_case.id = case_id"
                  " WHERE run_id = ? AND {} ORDER BY case_id",
                  kCaseColumns, condition),
      run);
  while (rows.next()) {
    Decision& d = decisions.emplace_back();
    read_case(rows, d.name, d.axes);
    rows.read(d.always_ns, d.auto_ns, d.never_ns, d.threads_used, d.regret.estimate, d.regret.low,
              d.regret.high, d.verdict, d.success, d.note);
    if (rows.get<bool>()) d.waiver = Waiver{Waiver::Kind::kShared, "", ""};
  }
  return decisions;
}

}  // namespace

RunInfo read_run_info(Database& database, std::optional<std::int64_t> number) {
  Rows rows = database.query(
      "SELECT run, uuid, started, finished, seconds, command, suite, label, git_commit, git_dirty,"
      " processor, caches, cores, gpu, library, library_hash, compiler, flags, openmp_runtime,"
      " library_path, isa, openmp_settings, threshold, omp_tolerance, planned_cases, version,"
      " gpu_problem, machine FROM runs"
      " WHERE run = coalesce(?, (SELECT id FROM run ORDER BY started DESC, id DESC))",
      number);
  if (!rows.next()) {
    const std::string file = database.file().string();
    throw InputError(number
                         ? fmt::format("{} has no run {}; `opbench runs` lists them", file, *number)
                         : fmt::format("{} has no runs yet; `opbench run` makes one", file));
  }
  RunInfo info;
  rows.read(info.number, info.uuid, info.started, info.finished, info.seconds, info.command,
            info.suite, info.label, info.git_commit, info.git_dirty, info.machine.processor,
            info.machine.caches, info.machine.cores, info.machine.gpu, info.build.library,
            info.build.hash, info.build.compiler, info.build.flags, info.build.openmp_runtime,
            info.library_path, info.isa, info.openmp_settings, info.limits.threshold,
            info.limits.omp_tolerance, info.planned_cases, info.version, info.gpu_problem,
            info.machine.name);
  info.dependencies = read_dependencies(database, info.number);
  read_shards(database, info);
  Rows sides = database.query(
      "SELECT compared_base, compared_candidate FROM run WHERE id = ? AND compared_base NOT NULL",
      info.number);
  if (sides.next()) info.compared = Compared{sides.get<std::string>(), sides.get<std::string>()};
  return info;
}

Run read_run(Database& database, std::optional<std::int64_t> number) {
  // The run comes first: if it says finished, its cases are final.
  const RunInfo info = read_run_info(database, number);
  Run run{info, read_cases(database, info.number), read_decisions(database, info.number),
          read_shift(database, info.number), read_left_out(database, info)};
  apply_waivers(database, run);
  return run;
}

std::optional<std::int64_t> find_labelled_run(Database& database, const std::string& label) {
  return database.value<std::int64_t>("SELECT max(id) FROM run WHERE label = ?", label);
}

std::vector<Dependency> read_dependencies(Database& database, std::int64_t run) {
  std::vector<Dependency> dependencies;
  for (Rows rows = database.query(
           "SELECT name, path, hash FROM dependency WHERE run_id = ? ORDER BY position", run);
       rows.next();) {
    auto& [name, path, hash] = dependencies.emplace_back();
    rows.read(name, path, hash);
  }
  return dependencies;
}

std::vector<RunOverview> read_overviews(Database& database, std::optional<std::int64_t> limit,
                                        const std::optional<Strictness>& strictness) {
  std::vector<RunOverview> overviews;
  Rows runs = database.query(
      "SELECT id FROM (SELECT id, started FROM run ORDER BY started DESC, id DESC LIMIT ?) ORDER "
      "BY started, id",
      limit.value_or(-1));
  while (runs.next()) {
    const RunInfo info = read_run_info(database, runs.get<std::int64_t>());
    Run findings{info,
                 read_cases(database, info.number, kWaivable),
                 read_decisions(database, info.number, "verdict != 'right'"),
                 {},
                 read_left_out(database, info),
                 strictness};
    apply_waivers(database, findings);
    std::vector<Tally> rest;
    Rows counts = database.query(
        fmt::format("SELECT verdict, count(*) FROM result WHERE run_id = ? AND NOT {} GROUP BY 1",
                    kWaivable),
        info.number);
    while (counts.next())
      rest.push_back({counts.get<Verdict>(), Gap::kNone, counts.get<std::int64_t>()});
    overviews.push_back({info, summarise(findings, rest)});
  }
  return overviews;
}

}  // namespace opbench::results
