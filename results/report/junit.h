#pragma once

#include <string>

#include "results/report/findings.h"

namespace opbench::results {

// A test for each case and each decision, and one for the run being whole. It has a failure or an
// error exactly if `check` would not pass.
std::string to_junit(const Run& run, const Invocation& invocation);

}  // namespace opbench::results
