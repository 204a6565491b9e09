#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace opbench::harness {

// A slice is a short stretch of calls.
struct Slice {
  std::int64_t iterations = 1;
  // It makes the calls. If it also measures them, it returns their total.
  std::function<double()> run;
  bool measures_itself = false;
  std::function<void()> before = [] {};  // It is not timed.
};

// Runs the slices in order as Google Benchmark benchmarks, and returns each one's value for a call.
// Google Benchmark times those that do not measure themselves. An exception ends them all.
std::vector<double> run_slices(const std::vector<Slice>& slices);

}  // namespace opbench::harness
