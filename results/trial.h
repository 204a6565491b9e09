#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace opbench::results {

// One build's samples: the time of one call, once for each round.
struct Series {
  int threads = 1;
  std::vector<double> ns = {};

  bool operator==(const Series&) const = default;
};

// One case, measured in one process. Samples with the same index, in both builds and in the trials
// of the case's other modes, come from the same round.
struct Trial {
  int process = 0;              // 0 is the first pass over all cases; each later one is fresh.
  std::int64_t iterations = 1;  // Calls in a sample.
  Series candidate = {};
  Series baseline = {};       // No samples if there was none to pair with.
  std::string distrust = {};  // Why the cores could not be trusted with parallel work, if so.

  bool operator==(const Trial&) const = default;
};

}  // namespace opbench::results
