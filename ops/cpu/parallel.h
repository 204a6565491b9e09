#pragma once

#include <omp.h>

#include <algorithm>
#include <cstdint>

#include "opbench/ops/cpu/float_mode.h"

namespace opbench::ops {

struct Range {
  std::int64_t begin = 0;
  std::int64_t end = 0;
};

// Work is cut at multiples of this many elements, so threads share no aligned tensor's cache line.
inline constexpr std::int64_t kGrain = 64;

// Returns the `part`-th of `parts` near-equal runs of [0, count), cut at multiples of `grain`.
constexpr Range share(std::int64_t count, std::int64_t grain, int parts, int part) {
  const std::int64_t grains = (count + grain - 1) / grain;
  const auto start = [&](std::int64_t index) {
    return std::min(count, (grains / parts * index + std::min(index, grains % parts)) * grain);
  };
  return {start(part), start(part + 1)};
}

// Calls `work(begin, end)` on non-empty runs that cover [0, count), one for each thread. If the
// team is larger, the rest of it waits. All work in the caller's floating-point mode.
template <class Work>
void parallel_for(int threads, std::int64_t count, std::int64_t grain, const Work& work,
                  int team = 0) {
  if (threads <= 1) {
    if (count > 0) work(std::int64_t{0}, count);
    return;
  }
  const FloatMode mode = float_mode();
#pragma omp parallel num_threads(threads > team ? threads : team)
  {
    // The runtime may grant fewer threads than were asked for.
    const int parts = std::min(threads, omp_get_num_threads());
    const int part = omp_get_thread_num();
    const Range range = part < parts ? share(count, grain, parts, part) : Range{};
    const FloatMode own = exchange_float_mode(mode);
    if (range.begin < range.end) work(range.begin, range.end);
    exchange_float_mode(own);
  }
}

}  // namespace opbench::ops
