#pragma once

#include "results/explain/suspect.h"

namespace opbench::results {

// Returns whether the gate saw a loss. It need not have confirmed it.
bool shows_a_loss(const Explanation& evidence);

// A cause is named only if the evidence shows it, and it is large enough to account for the loss.
std::vector<Explanation::Cause> find_causes(const Explanation& evidence);

// Returns whether two slowdowns look alike. It uses only what was seen without a simulator.
bool share_a_cause(const Explanation& first, const Explanation& second);

}  // namespace opbench::results
