#pragma once

#include "harness/measure/schedule.h"

namespace opbench::harness {

// Measures each case once, in one process, and then more sizes around each kernel's crossover.
// Nothing is paired or confirmed. `report` is given the results of one kernel after another.
void sweep(const Subject& subject, const std::vector<Group>& groups, const Schedule& schedule,
           const std::function<void(const results::Run&)>& report);

}  // namespace opbench::harness
