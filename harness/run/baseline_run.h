#pragma once

#include "harness/run/recording.h"

namespace opbench::harness {

// All return the run as it was stored. Bad input throws InputError before anything is measured or
// written.

// Measures the target against its baselines.
results::Run run_against_baselines(const RunRequest& request);

// The same, for a build that has been loaded and whose run has been described.
results::Run run_against_baselines(Ledger& ledger, const RunRequest& request,
                                   const Contender& candidate, const Workload& workload,
                                   const results::RunInfo& info);

// What a command line states of the run to resume. The run itself supplies the rest.
struct Stated {
  bool cases = false;
  bool library = false;
};

// Goes on with the latest run of the request's label and shard. If that is finished, it is the
// answer; but if it was not of the request's cases and build, or there is none, a new one starts.
results::Run resume_run(const RunRequest& request, Stated stated);

}  // namespace opbench::harness
