#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "results/cases/case.h"
#include "results/report/table.h"

namespace opbench::results {

// This is the result of checking one case against its reference.
struct Accuracy {
  Parameters params = {};
  std::string skipped = {};   // This says why the case did not run.
  std::string mismatch = {};  // It is empty if the case passed.
  std::int64_t checked = 0;   // This many elements were compared, or 0 without a reference.
  double worst_ulp = 0;       // It is NaN for a script, whose reference is not exact.
  std::string replay = {};    // This command repeats the check.
};

// People get the verdict, the mismatches, and the worst error of each operator, pass and dtype.
std::string render(const std::vector<Accuracy>& cases, const std::string& gpu_problem,
                   Format format);

}  // namespace opbench::results
