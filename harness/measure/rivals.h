#pragma once

#include "harness/measure/schedule.h"
#include "harness/plan/rivals.h"
#include "results/judge/rivals.h"

namespace opbench::harness {

// Each is a rival's case with its outcome, which is not that of a timed one.
using Dropouts = std::vector<std::tuple<std::size_t, Case, Outcome>>;

// Times the cases of each contest in the same rounds, each rival in processes of its own. There is
// a subject for each rival. Returns a row for each contest.
std::vector<results::RivalRow> time_rivals(const std::vector<const Subject*>& subjects,
                                           const std::vector<Contest>& contests,
                                           const Schedule& schedule, Dropouts& dropouts);

}  // namespace opbench::harness
