#pragma once

#include <map>

#include "results/store/sqlite.h"

// These functions read the tables that the site's pages show. A `part` is the row of a run's
// subject, and an `id` is that of a case.
namespace opbench::results {

// Returns text for each run's number, which changes whenever anything that its report shows does.
std::map<std::int64_t, std::string> read_run_states(Database& database);

// Returns text that changes whenever a waiver or a rename comes or ends.
std::string read_waiver_state(Database& database);

// The oldest comes first.
Table read_parts(Database& database);
Table read_machines(Database& database);

// Returns the results of a part that have a value, in the order of their cases. A change, and how
// far its interval reaches below and above it, are in thousandths.
Table read_points(Database& database, std::int64_t part);

// Returns the greatest id among the cases of a part, or 0.
std::int64_t last_case_of(Database& database, std::int64_t part);

// The first column of these four is the id.
Table read_baseline_moves(Database& database);
Table read_all_acceptances(Database& database);
Table read_all_renames(Database& database);
// Each row names a case that has a diagnosis in a part, and the case that was `explained` for it.
Table read_diagnosed(Database& database);

}  // namespace opbench::results
