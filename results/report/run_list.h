#pragma once

#include <string>
#include <vector>

#include "results/judge/summary.h"
#include "results/report/table.h"

namespace opbench::results {

// Returns a row for each run. People get a few columns, and programs get all of them.
std::string render(const std::vector<RunOverview>& runs, Format format);

}  // namespace opbench::results
