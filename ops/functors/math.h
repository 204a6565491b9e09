#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "opbench/ops/portable.h"

// The maths that functors may call. Loops over these functions vectorise.
//
// On x86-64, GCC calls glibc's vector forms (libmvec) of functions declared `simd`. Declaring them
// under names of our own leaves every other use of <cmath> as it was.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__CUDACC__)
#define OPBENCH_LIBM_FUNCTION(name, symbol, ...)                                                \
  __attribute__((simd("notinbranch"), const)) auto name(__VA_ARGS__) noexcept->decltype(x) asm( \
      symbol);
#define OPBENCH_LIBM_1(name)                      \
  OPBENCH_LIBM_FUNCTION(name, #name "f", float x) \
  OPBENCH_LIBM_FUNCTION(name, #name, double x)
#define OPBENCH_LIBM_2(name)                               \
  OPBENCH_LIBM_FUNCTION(name, #name "f", float x, float y) \
  OPBENCH_LIBM_FUNCTION(name, #name, double x, double y)
#else
#define OPBENCH_LIBM_1(name) using std::name;
#define OPBENCH_LIBM_2(name) using std::name;
#endif

namespace opbench::ops::math {

namespace libm {
OPBENCH_LIBM_1(exp)
}  // namespace libm

using std::copysign;
using std::fabs;
using std::sqrt;

// `condition ? a : b` that never becomes a branch around the computation of a or b.
template <std::floating_point T>
OPBENCH_INLINE T select(bool condition, T a, std::type_identity_t<T> b) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
  const Bits mask = condition ? -1 : 0;
  return bit_cast<T>((bit_cast<Bits>(a) & mask) | (bit_cast<Bits>(b) & ~mask));
}

OPBENCH_INLINE double exp(double x) { return libm::exp(x); }

// Within 1 ULP. Being inline, it is faster than libmvec's, and it has no slow path at either end.
OPBENCH_INLINE float exp(float x) {
#ifdef __CUDA_ARCH__
  return libm::exp(x);
#else
  x = select(x < -104, -104.0F, select(x > 89, 89.0F, x));
  // x = n ln 2 + r. Adding kShift leaves n, rounded, in the low bits.
  constexpr float kShift = 0x1.8p23F;
  const float shifted = x * 1.44269504F + kShift;
  const float n = shifted - kShift;
  const float r = (x - n * 0x1.62e4p-1F) - n * 1.42860682e-6F;
  const float r2 = r * r;
  const float curve =
      (0.5F + r * 0.166665770F) + r2 * ((0.0416665547F + r * 0.00836317418F) + r2 * 0.00139261775F);
  // 2^n in two factors, so that the result can overflow or be denormal.
  const auto bits = bit_cast<std::uint32_t>(shifted);
  const auto power = [](std::uint32_t exponent) { return bit_cast<float>((exponent + 127) << 23); };
  return (1 + (r + r2 * curve)) * power(bits >> 1) * power(bits - (bits >> 1));
#endif
}

// 1 if the condition holds, else 0.
template <class T>
OPBENCH_INLINE T indicator(bool condition) {
  return condition ? T(1) : T(0);
}

}  // namespace opbench::ops::math

#undef OPBENCH_LIBM_FUNCTION
#undef OPBENCH_LIBM_1
#undef OPBENCH_LIBM_2
