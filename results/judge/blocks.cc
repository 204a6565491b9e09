#include "results/judge/blocks.h"

#include <algorithm>
#include <cmath>

namespace opbench::results {

// Neighbours meet the same speed of the machine, and a block has the same work in both calls. So
// both cancel from the ratio.
Trial pair_blocks(std::span<const double> even_changed, std::span<const double> odd_changed,
                  double call_ns) {
  Trial trial;
  const auto blocks = static_cast<double>(even_changed.size());
  for (std::size_t i = 0; i + 1 < even_changed.size(); i += 2) {
    const double ratio =
        std::sqrt(even_changed[i] * odd_changed[i + 1] / (even_changed[i + 1] * odd_changed[i]));
    const double block_ns = (odd_changed[i] + even_changed[i + 1]) / 2;
    trial.candidate.values.push_back(call_ns);
    trial.baseline.values.push_back(
        std::max(call_ns - blocks * block_ns * (1 - ratio), call_ns / 100));
  }
  return trial;
}

}  // namespace opbench::results
