#pragma once

#include "harness/plan/plan.h"

// These functions archive the subject, and pair its cases with their baselines.
namespace opbench::harness {

// Throws InputError if the label of a shard is taken.
Plan plan_run(Database& database, const RunRequest& request, Subject& subject,
              const Workload& workload, RunInfo info);

// Plans the cases that an unfinished run has left.
Plan plan_rest(Database& database, const RunRequest& request, Subject& subject, const RunInfo& run);

// Returns what keeps a run from going on here with this subject, or empty text. With `has_cases`,
// the request must also select the same cases as the run.
std::string obstacle_to_resuming(const RunInfo& run, const RunRequest& request,
                                 const Subject& subject, bool has_cases);

// Returns whether each case has or once had a baseline with a hash or a commit that begins with
// `baseline`.
bool has_baselines(Database& database, const RunInfo& run, const std::vector<Group>& groups,
                   const std::string& baseline);

}  // namespace opbench::harness
