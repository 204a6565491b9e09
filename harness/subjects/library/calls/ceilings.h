#pragma once

#include <cstdint>
#include <map>
#include <tuple>

#include "harness/subjects/library/calls/cores.h"
#include "results/trial.h"

namespace opbench::harness {

// This measures the two ceilings of the machine's roofline, each when it is first needed.
class Ceilings {
 public:
  explicit Ceilings(const Cores& cores) : cores_(cores) {}

  // A GPU case, and one on integers, get only their FLOPs.
  results::Roofline place(const Parameters& params, double flops, std::int64_t bytes, int threads);

 private:
  double arithmetic(bool is_double, int threads);
  double bandwidth(std::int64_t bytes, int threads);

  const Cores& cores_;
  std::map<std::pair<bool, int>, double> arithmetic_;
  std::map<std::pair<std::int64_t, int>, double> bandwidth_;
};

}  // namespace opbench::harness
