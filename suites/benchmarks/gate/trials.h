#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/run/contender.h"
#include "suites/benchmarks/gate/tally.h"

namespace opbench::gate {

// The parts of the benchmark. Each adds to the tallies.
class Trials {
 public:
  Trials();

  // At least so many unchanged cases, half of them beside a busy process.
  void false_alarms(std::int64_t cases);
  // Kernels that do 5% and 10% more work, quiet and busy.
  void recall(int rounds);
  // Right decisions beside a busy process and on one CPU.
  void decisions(int rounds);
  // Both methods on the same kernels, the plain one with repetitions of `seconds`.
  void beside_plain(const std::string& shapes, double seconds);

  const std::vector<Tally>& tallies() const { return tallies_; }

 private:
  struct Builds {
    harness::Contender base;
    harness::Contender candidate;
  };

  Tally& tally(const Tally& key);
  // Counts the verdicts of the cases in a suite's text, and returns how many there were.
  std::int64_t pair(const Builds& builds, const std::string& suite, const Tally& key);

  harness::WorkerOptions workers_;
  Builds control_;
  Builds catalog_;
  std::vector<Tally> tallies_;
};

}  // namespace opbench::gate
