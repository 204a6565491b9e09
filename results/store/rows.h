#pragma once

#include "results/run.h"
#include "results/store/sqlite.h"

// The rows that measured and imported runs write alike.
namespace opbench::results {

std::int64_t store_machine(Database& database, const Machine& machine);

// A night must stay small, so only the first rounds are kept: of one process, or of a few where the
// verdict took several.
void store_trials(Database& database, std::int64_t run, std::int64_t case_id,
                  const CaseResult& result);

// Once a run's results are all there.
void store_gauge(Database& database, std::int64_t run);

}  // namespace opbench::results
