#pragma once

#include <cstdint>

#include "harness/load/library.h"
#include "harness/measure/site.h"
#include "harness/measure/workspace.h"

namespace opbench::harness {

// How many calls in a row, up to about `wanted`, a kernel that reads its own output can make before
// its values near the denormals, infinity or NaN, where the time of a call changes. At least 1.
std::int64_t steady_calls(Kernel& kernel, Site& site, const Operands& operands,
                          std::int64_t wanted);

}  // namespace opbench::harness
