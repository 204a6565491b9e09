#pragma once

#include "harness/run/runner.h"

// Each function takes its requests down the stages once: plan, measure, judge and store. It returns
// the run as it was stored. Bad input throws InputError before anything is measured or written.
namespace opbench::harness {

results::Run run_against_baselines(const Requests& requests);

// This says what a command line states of the run to resume. The run itself supplies the rest.
struct Stated {
  bool cases = false;
  bool subject = false;
};

// Goes on with the latest run of the requests' label and shard. A finished run is returned as it
// is, if it had the requests' cases and builds. If not, or if no run exists, a new one starts.
results::Run resume_run(const Requests& requests, Stated stated);

}  // namespace opbench::harness
