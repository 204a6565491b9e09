#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace opbench::harness {

// A short stretch of calls.
struct Slice {
  std::int64_t iterations = 1;
  std::function<double()> time_ns;  // Makes the calls, and returns how long they took.
};

// Runs the slices in order as Google Benchmark benchmarks, with manual time and fixed iterations.
// Returns the nanoseconds per call of each. An exception from a slice ends them all.
std::vector<double> run_slices(const std::vector<Slice>& slices);

}  // namespace opbench::harness
