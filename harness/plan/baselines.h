#pragma once

#include "harness/plan/plan.h"

// These functions archive the subject, and pair its cases with their baselines.
namespace opbench::harness {

// Throws InputError if the label of a shard is taken.
Plan plan_run(Database& database, const RunRequest& request, Subject& subject,
              const Workload& workload, RunInfo info, const results::GitHistory& git);

// Plans the cases that an unfinished run has left.
Plan plan_rest(Database& database, const RunRequest& request, Subject& subject, const RunInfo& run);

// Returns a part for each subject that the project once had beside those of `plans`, if it has
// cases whose absence nobody has accepted.
std::vector<Plan> plan_dropped(Database& database, const std::vector<const Plan*>& plans,
                               const results::GitHistory& git);

// Returns what keeps a run from going on here with this subject, or empty text. With `has_cases`,
// the request must also select the same cases as the run.
std::string obstacle_to_resuming(const RunInfo& run, const RunRequest& request,
                                 const Subject& subject, bool has_cases);

// Returns whether each case has or once had a baseline with a hash or a commit that begins with
// `baseline`. It warns if later ones have replaced that.
bool has_baselines(Database& database, const RunInfo& run, const Lineage& lineage,
                   const std::vector<Group>& groups, const std::string& baseline, const Say& say);

}  // namespace opbench::harness
