#pragma once

#include "results/entry.h"
#include "results/store/sqlite.h"

namespace opbench::results {

bool has_any_baseline(Database& database, const std::string& library);

// Returns the names of programs and scripts, the one that was last given a baseline first.
Values programs_with_baselines(Database& database);

// Each returns the moves oldest first, whatever their lineage.
std::vector<Move> read_moves(Database& database, std::int64_t case_id);
std::vector<Move> read_moves(Database& database, const std::string& library);

// Only move_baseline() may call this.
void store_move(Database& database, const Move& move);

// This says that a case was once another. The run is 0 if someone said so, which holds everywhere.
struct StoredRename {
  std::int64_t former_id = 0;
  std::int64_t case_id = 0;
  std::int64_t run = 0;
};

std::vector<StoredRename> read_renames(Database& database, const std::string& library);
void store_rename(Database& database, const StoredRename& rename);

}  // namespace opbench::results
