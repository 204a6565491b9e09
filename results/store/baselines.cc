#include "results/store/baselines.h"

#include <fmt/format.h>

#include "results/store/case_columns.h"

namespace opbench::results {
namespace {

constexpr std::size_t kPastRuns = 30;

}  // namespace

std::map<std::string, Baseline> read_baselines(Database& database, const std::string& library,
                                               const Machine& machine) {
  std::map<std::string, Baseline> baselines;
  Rows rows = database.query(
      fmt::format("SELECT {}, build.library, hash, compiler, flags, openmp_runtime, run_id, case_id"
                  " FROM baseline"
                  " JOIN bench_case ON bench_case.id = case_id JOIN build ON build.id = build_id"
                  " LEFT JOIN machine ON machine.id = machine_id"
                  " WHERE bench_case.library = ? AND (machine_id IS NULL OR kind = ?)"
                  " ORDER BY baseline.id",
                  kCaseColumns),
      library, machine.kind());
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

void move_baseline(Database& database, const Move& move) {
  if (move.reach == Reach::kNone) return;
  const auto in_force = database.value<std::int64_t>(
      "SELECT build_id FROM baseline WHERE case_id = ?1 AND coalesce(machine_id, ?2) = ?2"
      " ORDER BY id DESC",
      move.case_id, move.machine_id);
  if (move.replaces && *move.replaces != in_force.value_or(0)) return;
  database.run("INSERT INTO baseline VALUES (NULL, ?, nullif(?, 0), ?, ?, ?)", move.case_id,
               move.reach == Reach::kEveryMachine ? 0 : move.machine_id, move.build_id, move.run,
               move.cause);
}

void revoke_speedups(Database& database, std::int64_t run) {
  database.run(
      "DELETE FROM baseline WHERE run_id = ?1 AND cause = 'faster' AND NOT EXISTS (SELECT 1 FROM"
      " result WHERE run_id = ?1 AND case_id = baseline.case_id AND verdict = 'faster')",
      run);
}

Past read_past(Database& database, const Baseline& baseline, const RunInfo& tonight) {
  // CROSS JOIN keeps the runs outermost, so that each result is found by its key.
  Rows rows = database.query(
      "SELECT run.id, time_ns, threads_used"
      " FROM run CROSS JOIN result ON result.run_id = run.id AND case_id = ?1"
      " LEFT JOIN shard ON shard.run_id = run.id AND number = result.shard"
      " WHERE run.id >= ?2 AND run.id != ?7 AND command = 'run' AND time_ns NOT NULL"
      " AND (run.id = ?2 OR baseline_id = (SELECT id FROM build WHERE hash = ?3)"
      "  AND (verdict = 'environment' OR verdict = 'same' AND evidence != 'history')"
      "  AND coalesce(gap, 'system') = 'system')"
      " AND coalesce(shard.machine_id, run.machine_id) = (SELECT id FROM machine WHERE kind = ?4)"
      " AND coalesce(shard.isa, run.isa) = ?5"
      " AND coalesce(shard.openmp_settings, run.openmp_settings) = ?6 ORDER BY run.id DESC",
      baseline.case_id, baseline.run, baseline.build.hash, tonight.machine.kind(), tonight.isa,
      tonight.openmp_settings, tonight.number);
  Past past;
  while (past.timings.size() < kPastRuns && rows.next()) {
    PastTiming& timing = past.timings.emplace_back();
    rows.read(timing.run, timing.ns, timing.threads);
  }
  return past;
}

}  // namespace opbench::results
