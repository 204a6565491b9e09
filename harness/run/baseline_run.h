#pragma once

#include "harness/run/recording.h"

namespace opbench::harness {

// Both return the run as it was stored. Bad input throws InputError before anything is measured or
// written.

// Measures the target against its baselines.
results::Run run_against_baselines(const RunRequest& request);

// What a command line states of the run to resume. The run itself supplies the rest.
struct Stated {
  bool cases = false;
  bool library = false;
};

// Goes on with the latest run of the request's label and shard. If that is finished, it is the
// answer; but if it was not of the request's cases and build, or there is none, a new one starts.
results::Run resume_run(const RunRequest& request, Stated stated);

}  // namespace opbench::harness
