#pragma once

#include "results/judge/rivals.h"
#include "results/table.h"

namespace opbench::results {

Table readable_rivals(const Rivalry& rivalry);

// Returns text like "a wins up to n=512, b wins from n=1024".
std::string describe(const Rivalry& rivalry);

// Returns sentences on whether the outputs agree.
Values remarks_on(const Rivalry& rivalry);

// It has a row for each rival at each size.
Table rival_table(const std::vector<Rivalry>& rivalries);

}  // namespace opbench::results
