#pragma once

#include "harness/plan/plan.h"

namespace opbench::harness {

// Marks the plan's cases that execute only machine code which their baselines have too. If the
// request samples those, the others go first, and the groups outside the sample are settled.
void allow_for_unchanged_code(const Subject& subject, const RunRequest& request, Plan& plan);

}  // namespace opbench::harness
