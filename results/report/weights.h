#pragma once

#include "results/judge/weights.h"
#include "results/table.h"

namespace opbench::results {

// Gives the weighted change beside the model's own, and says how much lies outside the operators.
std::string describe(const WeightedChange& change);

// Shows the operators that explain most of the change, or with `all` every one.
Table readable_weights(const std::vector<WeightedChange>& changes, bool all);

// It has a row for each operator, one for their weighted total, and one for the whole model.
Table weight_table(const std::vector<WeightedChange>& changes);

}  // namespace opbench::results
