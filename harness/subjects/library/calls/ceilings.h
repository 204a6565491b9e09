#pragma once

#include <cstdint>
#include <map>
#include <tuple>

#include "harness/subjects/library/calls/cores.h"
#include "opbench/layout.h"
#include "results/trial.h"

namespace opbench::harness {

// This measures the two ceilings of the machine's roofline, each when it is first needed.
class Ceilings {
 public:
  explicit Ceilings(const Cores& cores) : cores_(cores) {}

  // Only a kernel that states its FLOPs or its bytes has a roof. A GPU case, and one on integers,
  // get only their FLOPs.
  results::Roofline place(const Parameters& params, const Layout& layout, std::int64_t bytes,
                          int threads);

 private:
  double arithmetic(bool is_double, int threads);
  double bandwidth(std::int64_t bytes, int threads);

  const Cores& cores_;
  std::map<std::pair<bool, int>, double> arithmetic_;
  std::map<std::pair<std::int64_t, int>, double> bandwidth_;
};

}  // namespace opbench::harness
