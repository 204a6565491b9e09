#pragma once

#include "harness/run/recording.h"

namespace opbench::harness {

// Looks at each case once, in one process, and then at more sizes around each kernel's crossover.
// Nothing is paired or confirmed. Returns the run as it was stored. Bad input throws InputError
// before anything is measured or written.
results::Run run_sweep(const RunRequest& request);

}  // namespace opbench::harness
