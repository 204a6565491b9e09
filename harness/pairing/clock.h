#pragma once

#include <chrono>
#include <functional>

namespace opbench::harness {

// A clock returns nanoseconds, from any fixed start.
using Clock = std::function<double()>;

inline double steady_ns() {
  // It counts from the first call, so that a double holds it to the nanosecond.
  static const auto start = std::chrono::steady_clock::now();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

// This thread stays on its core, as it would for other work. Only the other threads can fall
// asleep.
inline void keep_busy(double ns) {
  for (const double end = steady_ns() + ns; ns > 0 && steady_ns() < end;) {
  }
}

}  // namespace opbench::harness
