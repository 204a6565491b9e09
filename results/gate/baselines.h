#pragma once

#include "results/judge/ancestry.h"
#include "results/store/baselines.h"

namespace opbench::results {

struct Baseline {
  Case id;  // The build knows the case as this, which differs after a rename.
  Build build;
  Move move;  // This made the build the baseline.
};

// This gives each renamed case of a lineage the ids of all its names. The latest comes last.
using Renamed = std::map<std::int64_t, std::vector<std::int64_t>>;
Renamed read_renamed(Database& database, const Lineage& lineage);
// Returns the rows of all the names that a case has had, its own too.
std::vector<std::int64_t> names_of_case(const Renamed& renamed, std::int64_t case_id);

// Returns the lineage's moves of a case under all its names, oldest first.
std::vector<Move> read_moves(Database& database, const Lineage& lineage, std::int64_t case_id,
                             const Renamed& renamed);

// Returns the baselines in force for a lineage on a kind of machine, under each name of a case.
std::map<std::string, Baseline> read_baselines(Database& database, const Lineage& lineage,
                                               const Machine& machine);

// Returns a case of the lineage's head as its baseline of this hash knows it, if that differs.
std::optional<Case> find_former_case(Database& database, const Lineage& lineage,
                                     const std::string& name, const std::string& baseline);

// This is the only way in which a build becomes a baseline: `run`, `accept` and `merge` come here.
// The lineage is that of the move's run.
void move_baseline(Database& database, const Move& move, const Lineage& lineage,
                   const Renamed& renamed);

}  // namespace opbench::results
