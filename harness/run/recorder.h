#pragma once

#include "harness/plan/plan.h"
#include "harness/run/locked_database.h"

namespace opbench::harness {

// Measures a plan, stores the results as they come, and returns the run's number. The subject may
// be null if the plan has nothing to measure.
std::int64_t record(LockedDatabase& locked, const RunRequest& request, const Subject* subject,
                    Plan plan);

}  // namespace opbench::harness
