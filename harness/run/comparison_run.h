#pragma once

#include "harness/run/recording.h"

namespace opbench::harness {

// Measures one side against the other, and returns the run as it was stored. A side is a run's
// number, a library's file, a run's label, or "builtin". The target's library is not used. Without
// `has_suite`, stored runs bring their own cases, which the selectors narrow. Bad input throws
// InputError before anything is measured or written.
results::Run run_comparison(const RunRequest& request, const results::Compared& sides,
                            bool has_suite);

}  // namespace opbench::harness
