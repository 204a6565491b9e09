#pragma once

#include "harness/subjects/launch/launch.h"

namespace opbench::harness {

// Traces a benchmark in two builds, and says whether its code has only moved. Both must be copies
// in memory.
results::CodeComparison compare_code(const Executable& base, const Executable& candidate,
                                     const std::string& benchmark);

}  // namespace opbench::harness
