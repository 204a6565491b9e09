#include "results/store/baselines.h"

#include <fmt/format.h>

namespace opbench::results {
namespace {

std::vector<Move> moves_where(Database& database, std::string_view condition, const auto& value) {
  std::vector<Move> moves;
  Rows rows = database.query(
      fmt::format("SELECT case_id, baseline.id, machine_id, build_id, run_id, cause, inputs,"
                  " coalesce(baseline_id, 0), coalesce(time_ns, value), ratio, value NOT NULL"
                  " FROM baseline JOIN bench_case ON bench_case.id = case_id"
                  " LEFT JOIN result USING (run_id, case_id) WHERE {} ORDER BY baseline.id",
                  condition),
      value);
  for (Move move;
       rows.next(move.case_id, move.id, move.machine_id, move.build_id, move.run, move.cause,
                 move.inputs, move.replaces, move.value, move.ratio, move.is_count);) {
    move.reach = move.machine_id == 0 ? Reach::kEveryMachine : Reach::kThisKindOfMachine;
    moves.push_back(move);
  }
  return moves;
}

}  // namespace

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
  return moves_where(database, "case_id = ?", case_id);
}

std::vector<Move> read_moves(Database& database, const std::string& library) {
  return moves_where(database, "library = ?", library);
}

void store_move(Database& database, const Move& move) {
  database.run("INSERT INTO baseline VALUES (NULL, ?, ?, ?, ?, ?)", move.case_id,
               when(move.reach != Reach::kEveryMachine, move.machine_id), move.build_id, move.run,
               move.cause);
}

std::vector<StoredRename> read_renames(Database& database, const std::string& library) {
  std::vector<StoredRename> renames;
  Rows rows = database.query(
      "SELECT former_id, case_id, run_id FROM rename JOIN bench_case ON id = case_id"
      " WHERE library = ? ORDER BY rename.rowid",
      library);
  for (StoredRename one; rows.next(one.former_id, one.case_id, one.run);) renames.push_back(one);
  return renames;
}

void store_rename(Database& database, const StoredRename& rename) {
  database.run("INSERT INTO rename VALUES (?, ?, nullif(?, 0))", rename.former_id, rename.case_id,
               rename.run);
}

}  // namespace opbench::results
