#pragma once

#include <string>

#include "results/history/timeline.h"
#include "results/report/findings.h"

namespace opbench::results {

// Returns one page that needs no other file. `timeline` ends with the run, or is empty. The page
// holds the data as JSON, and its script draws only what is in view.
std::string to_html(const Run& run, const Timeline& timeline, const Invocation& invocation);

}  // namespace opbench::results
