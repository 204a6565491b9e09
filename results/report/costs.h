#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "results/axes.h"
#include "results/report/format.h"

namespace opbench::results {

// What a tuner believes of one kernel.
struct KernelCost {
  Axes axes;  // Without a shape or mode.
  double element_ns = 0;
  double overhead_ns = 0;
  std::optional<std::int64_t> crossover = {};  // The elements from which auto goes parallel.
};

std::string render(const std::vector<KernelCost>& costs, Format format);

}  // namespace opbench::results
