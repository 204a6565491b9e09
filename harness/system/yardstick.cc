#include "harness/system/yardstick.h"

#include <cstdint>

#include "harness/pairing/clock.h"
#include "results/judge/estimate.h"

namespace opbench::harness {

// A chain of multiplications takes as long wherever its code lies.
double yardstick_ns() {
  std::vector<double> times(5);
  for (double& time : times) {
    const double began = steady_ns();
    std::uint64_t state = 1;
    for (int i = 0; i < 50'000; ++i) {
      state = state * state + 1;
      asm volatile("" : "+r"(state));
    }
    time = steady_ns() - began;
  }
  return results::median(times);
}

}  // namespace opbench::harness
