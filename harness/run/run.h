#pragma once

#include "harness/plan/plan.h"

// Each function takes a request down the stages once: plan, measure, judge and store. It returns
// the run as it was stored. Bad input throws InputError before anything is measured or written.
namespace opbench::harness {

results::Run run_against_baselines(const RunRequest& request);

// `baseline` is a commit, or a build's hash. If the database has had that baseline, this is an
// ordinary run. Otherwise the commit is built, and the subject is compared with it.
results::Run run_against(const RunRequest& request, const std::string& baseline);

// This says what a command line states of the run to resume. The run itself supplies the rest.
struct Stated {
  bool cases = false;
  bool subject = false;
};

// Goes on with the latest run of the request's label and shard. A finished run is returned as it
// is, if it had the request's cases and build. If not, or if no run exists, a new one starts.
results::Run resume_run(const RunRequest& request, Stated stated);

// A side is a run's number or label, a file, or "builtin"; the base may be "git:REV". The target's
// subject is not used.
results::Run run_comparison(const RunRequest& request, const results::Compared& sides,
                            bool has_suite);

results::Run run_sweep(const RunRequest& request);

}  // namespace opbench::harness
