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

OPBENCH_LIBM_1(acos)
OPBENCH_LIBM_1(acosh)
OPBENCH_LIBM_1(asin)
OPBENCH_LIBM_1(asinh)
OPBENCH_LIBM_1(atan)
OPBENCH_LIBM_1(atanh)
OPBENCH_LIBM_1(cbrt)
OPBENCH_LIBM_1(cos)
OPBENCH_LIBM_1(cosh)
OPBENCH_LIBM_1(expm1)
OPBENCH_LIBM_1(log)
OPBENCH_LIBM_1(log10)
OPBENCH_LIBM_1(log1p)
OPBENCH_LIBM_1(log2)
OPBENCH_LIBM_1(sin)
OPBENCH_LIBM_1(sinh)
OPBENCH_LIBM_1(tan)
OPBENCH_LIBM_1(tanh)
OPBENCH_LIBM_2(hypot)
OPBENCH_LIBM_2(pow)

using std::ceil;
using std::copysign;
using std::fabs;
using std::floor;
using std::rint;
using std::sqrt;
using std::trunc;

template <class T>
concept Real = std::floating_point<T>;

inline constexpr double kInfinity = __builtin_huge_val();
inline constexpr double kNan = __builtin_nan("");

// `condition ? a : b` that never becomes a branch around the computation of a or b.
template <std::floating_point T>
OPBENCH_INLINE T select(bool condition, T a, std::type_identity_t<T> b) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
  const Bits mask = condition ? -1 : 0;
  return bit_cast<T>((bit_cast<Bits>(a) & mask) | (bit_cast<Bits>(b) & ~mask));
}

// c0 + x (c1 + x (c2 + ...))
template <class... Rest>
OPBENCH_INLINE double polynomial(double x, double first, Rest... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return first;
  } else {
    return first + x * polynomial(x, rest...);
  }
}

// 1 if the condition holds, else 0.
template <class T>
OPBENCH_INLINE T indicator(bool condition) {
  return condition ? T(1) : T(0);
}

// -1, 0 or 1; NaN stays.
template <class T>
OPBENCH_INLINE T sign(T x) {
  return x == x ? indicator<T>(x > 0) - indicator<T>(x < 0) : x;
}

}  // namespace opbench::ops::math

#undef OPBENCH_LIBM_FUNCTION
#undef OPBENCH_LIBM_1
#undef OPBENCH_LIBM_2
