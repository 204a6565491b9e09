#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "results/axes.h"
#include "results/report/format.h"

namespace opbench::results {

// One case, checked against its reference.
struct Accuracy {
  Axes axes;
  std::string skipped;       // The reason, if it did not run.
  std::string mismatch;      // Empty if it passed.
  std::int64_t checked = 0;  // Elements compared; none if the operator has no reference.
  double worst_ulp = 0;
  std::string replay;  // The command that repeats it.
};

// For people: the verdict, the mismatches, and the worst error of each operator, pass and dtype.
std::string render(const std::vector<Accuracy>& cases, const std::string& gpu_problem,
                   Format format);

}  // namespace opbench::results
