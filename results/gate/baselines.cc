#include "results/gate/baselines.h"

#include "results/judge/baselines.h"
#include "results/store/builds.h"
#include "results/store/cases.h"
#include "results/store/writer.h"

namespace opbench::results {

Renamed read_renamed(Database& database, const Lineage& lineage) {
  Renamed renamed;
  for (const StoredRename& one : read_renames(database, lineage.head().library)) {
    if (one.run != 0 && !lineage.contains(one.run)) continue;
    std::vector<std::int64_t> joined;
    for (const std::int64_t id : {one.former_id, one.case_id}) {
      for (const std::int64_t other : renamed.try_emplace(id, std::vector{id}).first->second) {
        if (other != one.case_id && std::ranges::count(joined, other) == 0) joined.push_back(other);
      }
    }
    joined.push_back(one.case_id);
    for (const std::int64_t id : joined) renamed[id] = joined;
  }
  return renamed;
}

std::vector<std::int64_t> names_of_case(const Renamed& renamed, std::int64_t case_id) {
  return renamed.contains(case_id) ? renamed.at(case_id) : std::vector{case_id};
}

std::map<std::string, Baseline> read_baselines(Database& database, const Lineage& lineage,
                                               const Machine& machine) {
  const std::string& library = lineage.head().library;
  const std::map<std::int64_t, Case> cases = read_cases(database, library);
  const Renamed renamed = read_renamed(database, lineage);
  std::map<std::int64_t, std::vector<Move>> moves;
  for (const Move& move : read_moves(database, library)) {
    for (const std::int64_t id : names_of_case(renamed, move.case_id)) moves[id].push_back(move);
  }
  const std::int64_t machine_id = find_machine(database, machine);
  std::map<std::int64_t, Build> builds;
  std::map<std::string, Baseline> baselines;
  for (const auto& [id, own] : moves) {
    const Move* move = move_in_force(own, lineage, machine_id);
    if (move == nullptr) continue;
    const auto [build, is_new] = builds.try_emplace(move->build_id);
    if (is_new) build->second = read_build(database, hash_of_build(database, move->build_id));
    baselines[cases.at(id).name] = {cases.at(move->case_id), build->second, *move};
  }
  return baselines;
}

std::vector<Move> read_moves(Database& database, const Lineage& lineage, std::int64_t case_id,
                             const Renamed& renamed) {
  std::vector<Move> moves;
  for (const std::int64_t id : names_of_case(renamed, case_id)) {
    std::ranges::copy_if(read_moves(database, id), std::back_inserter(moves),
                         [&](const Move& move) { return lineage.contains(move.run); });
  }
  std::ranges::sort(moves, {}, &Move::id);
  return moves;
}

std::optional<Case> find_former_case(Database& database, const Lineage& lineage,
                                     const std::string& name, const std::string& baseline) {
  const std::string& library = lineage.head().library;
  const std::int64_t id = find_case(database, library, name);
  const std::int64_t build_id = find_build(database, baseline);
  for (const Move& move : read_moves(database, lineage, id, read_renamed(database, lineage))) {
    if (move.build_id == build_id && move.case_id != id)
      return read_cases(database, library).at(move.case_id);
  }
  return std::nullopt;
}

void move_baseline(Database& database, const Move& move, const Lineage& lineage,
                   const Renamed& renamed) {
  if (move.reach == Reach::kNone) return;
  const std::vector<Move> moves = read_moves(database, lineage, move.case_id, renamed);
  if (takes_effect(move, move_in_force(moves, lineage, move.machine_id)))
    store_move(database, move);
}

}  // namespace opbench::results
