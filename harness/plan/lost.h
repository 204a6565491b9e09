#pragma once

#include "harness/plan/plan.h"

// A subject without baselines starts afresh, and whatever it costs tonight passes for good. So
// these functions look for signs that it has had baselines. Each returns the cause with its fix,
// or empty text.
namespace opbench::harness {

// Looks for a default database with baselines in the folders above us, and above the subject.
std::string find_baselines_elsewhere(const RunRequest& request, const RunInfo& run);

// Looks for an archive that has outlived its database, and for the cases under another name.
std::string find_lost_baselines(Database& database, const RunInfo& run,
                                const std::vector<Group>& groups);

}  // namespace opbench::harness
