#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/subjects/library/load/library.h"

namespace opbench::harness {

// This asks what a library's tuner expects of some cases under auto, without running them.
struct EstimateQuery {
  std::vector<Parameters> cases;
};

struct Estimate {
  std::string refusal;  // If there is no estimate, this says why.
  double serial_ns = 0;
  double overhead_ns = 0;
  double crossover_ns = 0;
};

struct Estimates {
  std::vector<Estimate> estimates;
  std::string profile;  // It is empty if the library makes no profile.
};

// `step` is called before each case.
Estimates estimate_costs(const LoadedLibrary& library, int usable_cpus, const EstimateQuery& query,
                         const std::function<void()>& step);

}  // namespace opbench::harness
