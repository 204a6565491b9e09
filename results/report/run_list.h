#pragma once

#include <string>
#include <vector>

#include "results/judge/summary.h"
#include "results/report/format.h"

namespace opbench::results {

// A row for each run: a few columns for people, all of them for programs.
std::string render(const std::vector<RunOverview>& runs, Format format);

}  // namespace opbench::results
