#include "results/store/baselines.h"

#include <fmt/format.h>

#include "results/store/cases.h"

namespace opbench::results {

std::map<std::string, Baseline> read_baselines(Database& database, const std::string& library,
                                               const Machine& machine) {
  std::map<std::string, Baseline> baselines;
  Rows rows = database.query(
      fmt::format("SELECT {}, hash, compiler, flags, openmp_runtime, case_id, build_id, run_id,"
                  " inputs FROM baseline LEFT JOIN result USING (run_id, case_id)"
                  " JOIN bench_case ON bench_case.id = case_id JOIN build ON build.id = build_id"
                  " LEFT JOIN machine ON machine.id = machine_id"
                  " WHERE bench_case.library = ? AND (machine_id IS NULL OR kind = ?)"
                  " ORDER BY baseline.id",
                  case_columns()),
      library, machine.kind());
  for (std::string name; rows.next();) {
    Baseline b{{}, {library, ""}, {}};
    read_case(rows, name, b.params);
    rows.read(b.build.hash, b.build.compiler, b.build.flags, b.build.openmp_runtime, b.move.case_id,
              b.move.build_id, b.move.run, b.move.inputs);
    baselines.insert_or_assign(name, std::move(b));
  }
  return baselines;
}

bool has_any_baseline(Database& database, const std::string& library) {
  return database.exists(
      "SELECT 1 FROM baseline JOIN bench_case ON bench_case.id = case_id WHERE library = ?",
      library);
}

Values programs_with_baselines(Database& database) {
  return database.column<std::string>(
      "SELECT library FROM baseline JOIN bench_case ON bench_case.id = case_id"
      " WHERE run_id IN (SELECT run_id FROM run_option WHERE name = 'program')"
      " GROUP BY library ORDER BY max(baseline.id) DESC");
}

std::vector<Move> read_moves(Database& database, std::int64_t case_id) {
  std::vector<Move> moves;
  Rows rows = database.query(
      "SELECT id, machine_id, build_id, run_id, cause, inputs, time_ns"
      " FROM baseline LEFT JOIN result USING (run_id, case_id) WHERE case_id = ? ORDER BY id",
      case_id);
  for (Move move{case_id}; rows.next(move.id, move.machine_id, move.build_id, move.run, move.cause,
                                     move.inputs, move.time_ns);) {
    move.reach = move.machine_id == 0 ? Reach::kEveryMachine : Reach::kThisKindOfMachine;
    moves.push_back(move);
  }
  return moves;
}

void store_move(Database& database, const Move& move) {
  database.run("INSERT INTO baseline VALUES (NULL, ?, ?, ?, ?, ?)", move.case_id,
               when(move.reach != Reach::kEveryMachine, move.machine_id), move.build_id, move.run,
               move.cause);
}

}  // namespace opbench::results
