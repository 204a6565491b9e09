#include "results/store/baselines.h"

#include <fmt/format.h>

#include "results/store/case_columns.h"

namespace opbench::results {
namespace {

constexpr std::size_t kPastRuns = 30;

}  // namespace

std::map<std::string, Baseline> read_baselines(Database& database, const std::string& library,
                                               const Machine& machine, std::int64_t resumed) {
  std::map<std::string, Baseline> baselines;
  Rows rows = database.query(
      fmt::format("SELECT {}, build.library, hash, compiler, flags, openmp_runtime, run_id, case_id"
                  " FROM baseline"
                  " JOIN bench_case ON bench_case.id = case_id JOIN build ON build.id = build_id"
                  " LEFT JOIN machine ON machine.id = machine_id"
                  " WHERE bench_case.library = ? AND (machine_id IS NULL OR kind = ?)"
                  " AND run_id != ? ORDER BY baseline.id",
                  kCaseColumns),
      library, machine.kind(), resumed);
  while (rows.next()) {
    std::string name;
    Baseline baseline;
    read_case(rows, name, baseline.axes);
    Build& build = baseline.build;
    rows.read(build.library, build.hash, build.compiler, build.flags, build.openmp_runtime,
              baseline.run, baseline.case_id);
    baselines.insert_or_assign(name, std::move(baseline));
  }
  return baselines;
}

Past read_past(Database& database, const Baseline& baseline, const RunInfo& tonight) {
  // CROSS JOIN keeps the runs outermost, so that each result is found by its key.
  Rows rows = database.query(
      "SELECT run.id, time_ns, threads_used, verdict, evidence"
      " FROM run CROSS JOIN result ON result.run_id = run.id AND case_id = ?1"
      " LEFT JOIN shard ON shard.run_id = run.id AND number = result.shard"
      " WHERE run.id >= ?2 AND run.id != ?7 AND command = 'run' AND time_ns NOT NULL"
      " AND (run.id = ?2 OR baseline_id = (SELECT id FROM build WHERE hash = ?3))"
      " AND coalesce(shard.machine_id, run.machine_id) = (SELECT id FROM machine WHERE kind = ?4)"
      " AND coalesce(shard.isa, run.isa) = ?5"
      " AND coalesce(shard.openmp_settings, run.openmp_settings) = ?6 ORDER BY run.id DESC",
      baseline.case_id, baseline.run, baseline.build.hash, tonight.machine.kind(), tonight.isa,
      tonight.openmp_settings, tonight.number);
  Past past;
  bool cleared = false;
  while (past.timings.size() < kPastRuns && rows.next()) {
    PastTiming timing;
    rows.read(timing.run, timing.ns, timing.threads);
    const auto verdict = rows.get<Verdict>();
    const auto evidence = rows.get<Evidence>();
    if (timing.run == baseline.run || verdict == Verdict::kEnvironment ||
        (verdict == Verdict::kSame && evidence != Evidence::kHistory)) {
      past.timings.push_back(timing);
    } else if (verdict == Verdict::kSlower && !cleared && !past.slower_in) {
      past.slower_in = timing.run;
    }
    cleared = cleared || verdict == Verdict::kSame || verdict == Verdict::kEnvironment;
  }
  return past;
}

}  // namespace opbench::results
