// This is the oracle for libraries. It calls the workload for half a second, and prints the
// nanoseconds of a call.

#include <chrono>
#include <cstdio>

#include "workload.h"

int main() {
  using std::chrono::steady_clock;
  const auto start = steady_clock::now();
  std::chrono::duration<double, std::nano> spent{};
  long calls = 0;
  // The clock is read seldom, so that it costs nothing.
  for (; spent.count() < 5e8; spent = steady_clock::now() - start) {
    for (const long end = calls + 1 + calls / 200; calls < end; ++calls) workload_call();
  }
  std::printf("%f\n", spent.count() / static_cast<double>(calls));
}
