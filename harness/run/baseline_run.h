#pragma once

#include "harness/run/recording.h"

namespace opbench::harness {

// Measures the target against its baselines, and returns the run as it was stored. Bad input throws
// InputError before anything is measured or written.
results::Run run_against_baselines(const RunRequest& request);

}  // namespace opbench::harness
