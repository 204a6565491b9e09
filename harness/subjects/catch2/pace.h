#pragma once

#include <array>
#include <cstdint>

namespace opbench::harness {

inline constexpr const char* kPaceVariable = "OPBENCH_CATCH2_PACE";

// opbench shares this with the library that it preloads into a Catch2 program. It serves one test
// case, in one process after another.
struct Pace {
  int parent;              // Only a child of this process is paced.
  std::int64_t sample_ns;  // Catch2 makes its samples at least this long.
  int samples;
  int target;          // This many of the test's benchmarks come before the one that is measured.
  bool marks_samples;  // The probe and the tracer are told when the target is timed.
  int benchmarks;      // The process was seen to reach the samples of this many.
  // At these places in its code, the program has been seen to stop a benchmark's clock.
  std::array<std::uintptr_t, 1024> stops;
};

}  // namespace opbench::harness
