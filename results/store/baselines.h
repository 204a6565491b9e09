#pragma once

#include "results/entry.h"
#include "results/store/sqlite.h"

namespace opbench::results {

struct Baseline {
  Parameters params;
  Build build;
  Move move;  // This made the build the baseline.
};

// Returns the baselines in force for a library on a kind of machine, by case name.
std::map<std::string, Baseline> read_baselines(Database& database, const std::string& library,
                                               const Machine& machine);

bool has_any_baseline(Database& database, const std::string& library);

// Returns the names of programs and scripts, the one that was last given a baseline first.
Values programs_with_baselines(Database& database);

// Returns a case's moves, oldest first.
std::vector<Move> read_moves(Database& database, std::int64_t case_id);

// Only move_baseline() may call this.
void store_move(Database& database, const Move& move);

}  // namespace opbench::results
