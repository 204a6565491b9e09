#pragma once

#include <span>

#include "results/trial.h"

namespace opbench::results {

// A long call is cut into blocks, and runs twice: with a change in its even blocks, and then in its
// odd ones. This takes the blocks' times from both, and returns a round for each two neighbours.
// Its baseline has what a call of `call_ns` would take if all blocks gained as those two do.
Trial pair_blocks(std::span<const double> even_changed, std::span<const double> odd_changed,
                  double call_ns);

}  // namespace opbench::results
