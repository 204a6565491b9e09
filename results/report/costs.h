#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "results/cases/case.h"
#include "results/report/table.h"

namespace opbench::results {

// This is what a tuner expects one kernel to cost.
struct KernelCost {
  Parameters params;  // They have no shape or mode.
  double element_ns = 0;
  double overhead_ns = 0;
  std::optional<std::int64_t> crossover = {};  // Auto goes parallel from this many elements.
};

std::string render(const std::vector<KernelCost>& costs, Format format);

}  // namespace opbench::results
