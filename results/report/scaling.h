#pragma once

#include "results/judge/scaling.h"
#include "results/report/table.h"

namespace opbench::results {

// Each size has a row, with the time, speed-up and efficiency of every team.
Table readable_scaling(const Scaling& scaling);

// Returns text like "at best 3.62× on 4 threads, at 1,048,576 elements: 90% efficient".
std::string describe(const Scaling& scaling);

// This one is for programs. Its columns are an interface.
Table scaling_table(const std::vector<Scaling>& scalings);

}  // namespace opbench::results
