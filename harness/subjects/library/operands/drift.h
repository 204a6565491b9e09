#pragma once

#include <cstdint>

#include "harness/subjects/library/calls/executor.h"
#include "harness/subjects/library/load/library.h"
#include "harness/subjects/library/operands/workspace.h"

namespace opbench::harness {

// A kernel that reads its own output drifts towards denormals, infinity or NaN, where a call's time
// changes. Returns how many calls in a row stay clear of those, from 1 up to about `wanted`.
std::int64_t steady_calls(Kernel& kernel, Executor& executor, const Operands& operands,
                          std::int64_t wanted);

}  // namespace opbench::harness
