#pragma once

#include <cstdint>

#include "opbench/ops/cpu/isa.h"
#include "opbench/ops/portable.h"

namespace opbench::ops {

// A block's lanes are cut into this many vectors. GCC cuts them by itself, but Clang handles the
// conditions of a vector badly if it is wider than a register.
template <Isa Set>
inline constexpr std::int64_t kVectorsInBlock = Set != Isa::kAvx512&& kIsClang ? 2 : 1;

// Calls `body(lane)` for a few independent lanes, as vector code. The body is a call because
// variables inside an `omp simd` loop become per-lane arrays.
template <std::int64_t Count, std::int64_t Vectors = 1, class Body>
OPBENCH_INLINE void for_lanes(const Body& body) {
#ifdef __clang__
  // Clang would unroll the loop first, and then no longer know that the lanes are independent. It
  // loses these options if the loop merges with one around it, which the asm statements prevent.
  asm("" ::: "memory");
#pragma clang loop vectorize(assume_safety) unroll(disable)
#pragma clang loop vectorize_width(Count / Vectors) interleave_count(Vectors)
  for (std::int64_t lane = 0; lane < Count; ++lane) body(lane);
  asm("" ::: "memory");
#else
#pragma omp simd simdlen(Count)
  for (std::int64_t lane = 0; lane < Count; ++lane) body(lane);
#endif
}

}  // namespace opbench::ops
