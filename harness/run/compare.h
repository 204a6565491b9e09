#pragma once

#include "harness/run/runner.h"

// These functions time two builds against each other, and move no baseline. Each returns the run as
// it was stored. Bad input throws InputError before anything is measured or written.
namespace opbench::harness {

// `baseline` is a commit, or a build's hash. If the database has had that baseline, this is an
// ordinary run. Otherwise the commit is built, and the subjects are compared with it.
results::Run run_against(const Requests& requests, const std::string& baseline);

// A side is a run's number or label, a file, or "builtin"; the base may be "git:REV". The target's
// subject is not used.
results::Run run_comparison(const RunRequest& request, const results::Compared& sides,
                            bool has_suite);

}  // namespace opbench::harness
