#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "opbench/ops/portable.h"

// These functions take an instruction or two. Our own maths functions are built from them.
namespace opbench::ops::math {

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

// Returns `condition ? a : b`, but never becomes a branch around the computation of a or b.
template <std::floating_point T>
OPBENCH_INLINE T select(bool condition, T a, std::type_identity_t<T> b) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
  const Bits mask = condition ? -1 : 0;
  return bit_cast<T>((bit_cast<Bits>(a) & mask) | (bit_cast<Bits>(b) & ~mask));
}

// Returns c0 + x (c1 + x (c2 + ...)).
template <Real T, class... Rest>
OPBENCH_INLINE T polynomial(T x, std::type_identity_t<T> first, Rest... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return first;
  } else {
    return first + x * polynomial(x, rest...);
  }
}

// Returns 1 if the condition holds, else 0.
template <class T>
OPBENCH_INLINE T indicator(bool condition) {
  return condition ? T(1) : T(0);
}

// Returns -1, 0 or 1, and NaN for NaN.
template <class T>
OPBENCH_INLINE T sign(T x) {
  if constexpr (Real<T>) {
    return select(fabs(x) > 0, copysign(T(1), x), fabs(x));
  } else {
    return indicator<T>(x > 0) - indicator<T>(x < 0);
  }
}

// This describes the bits of a float.
template <Real T>
struct Format {
  static constexpr bool kSingle = sizeof(T) == 4;
  using Bits = std::conditional_t<kSingle, std::uint32_t, std::uint64_t>;
  static constexpr int kFractionBits = kSingle ? 23 : 52;
  static constexpr int kBias = kSingle ? 127 : 1023;
};

}  // namespace opbench::ops::math
