#pragma once

#include <string>

#include "results/report/findings.h"

namespace opbench::results {

// Returns a test for each case and each decision, and one for the run being whole. The report has a
// failure or an error exactly if `check` would not pass.
std::string to_junit(const Run& run, const Invocation& invocation);

}  // namespace opbench::results
