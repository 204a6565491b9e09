#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/load/library.h"

namespace opbench::harness {

// Asks what a library's tuner makes of some cases under auto, without running them.
struct Appraisal {
  std::vector<Axes> cases;
};

struct Belief {
  std::string refusal;  // Why there is none, if so.
  double serial_ns = 0;
  double overhead_ns = 0;
  double crossover_ns = 0;
};

struct Appraised {
  std::vector<Belief> beliefs;
  std::string profile;  // Empty if the library makes none.
};

// `step` is called before each case.
Appraised appraise(const LoadedLibrary& library, int usable_cpus, const Appraisal& appraisal,
                   const std::function<void()>& step);

}  // namespace opbench::harness
