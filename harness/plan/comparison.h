#pragma once

#include "harness/plan/side.h"

namespace opbench::harness {

// Pairs the candidate's cases with the base's. Without `has_suite`, stored runs bring their own
// cases, which the selectors narrow. Bad input throws InputError. `open` is called for the database
// only after the input has proved good, to archive the sides that are files.
Plan plan_comparison(const RunRequest& request, Side& base, Side& candidate, bool has_suite,
                     const std::function<Database&()>& open);

}  // namespace opbench::harness
