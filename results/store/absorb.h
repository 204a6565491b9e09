#pragma once

#include <functional>

#include "results/entry.h"
#include "results/store/sqlite.h"

namespace opbench::results {

// This is what another database has brought. Its moves are only offered, and are not stored yet.
struct Absorbed {
  std::vector<Move> moves;
  std::int64_t last_move = 0;  // This was the id of the last move here before the merge.
  std::vector<std::int64_t> runs;
  std::vector<std::int64_t> accepted_runs;
  std::int64_t last_run = 0;    // This was the id of the last run here before the merge.
  bool knows_our_runs = false;  // It has one of those, so it began as a copy.
};

using OnAbsorbed = std::function<void(const Absorbed&)>;

// Numbers the runs after the part `last_run` without gaps. Nobody has seen their numbers yet.
void renumber_runs(Database& database, std::int64_t last_run);

// Copies in the runs, waivers and archived builds that this database lacks, and brings unfinished
// runs up to date. `then` is called in the same transaction. The other database is left as it is.
void absorb(Database& database, const std::filesystem::path& other, const OnAbsorbed& then);

}  // namespace opbench::results
