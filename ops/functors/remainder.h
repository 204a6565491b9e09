#pragma once

#include <cstdint>

#include "opbench/ops/functors/math.h"
#include "opbench/ops/wrapping.h"

namespace opbench::ops::math {

// Returns whether remainder() is right for a and b: both are finite, and the quotient has few
// bits.
template <Real T>
OPBENCH_INLINE bool has_quick_remainder(T a, T b) {
  constexpr T kHuge = T(sizeof(T) == 4 ? 0x1p100 : 0x1p1000);
  return (fabs(a) < fabs(b) * T(0x1p20)) & (fabs(b) < kHuge);
}

// Returns fmod exactly. Every product below is exact in float64: for floats as it stands, and for
// doubles once the divisor is split in two.
template <Real T>
OPBENCH_INLINE T remainder(T a, T b) {
  const double dividend = fabs(a);
  const double divisor = fabs(b);
  const double quotient = trunc(dividend / divisor);
  if constexpr (sizeof(T) == 4) {
    return copysign(static_cast<T>(dividend - quotient * divisor), a);
  } else {
    const auto head = bit_cast<double>(bit_cast<std::uint64_t>(divisor) >> 27 << 27);
    const double rest = (dividend - quotient * head) - quotient * (divisor - head);
    // The quotient may have been rounded up to the next integer.
    return copysign(select(rest < 0, rest + divisor, rest), a);
  }
}

template <class T>
OPBENCH_INLINE Wrapping<T> remainder(Wrapping<T> a, Wrapping<T> b) {
  const T rest = (a - a / b * b).value;
  return b == 0 ? T{0} : rest;
}

OPBENCH_INLINE auto quick_quotient(auto a, auto b) { return a / b; }

// Processors have no vector division of int64. Small ones divide exactly as float64, and convert
// by an addition: from 1.5 * 2^52 on, the bits of a float64 count in steps of one.
using Int64 = Wrapping<std::int64_t>;

OPBENCH_INLINE bool are_small(Int64 a, Int64 b) {
  constexpr std::int64_t kLimit = std::int64_t{1} << 50;
  return (((a + kLimit).value | (b + kLimit).value) & -(2 * kLimit)) == 0;
}

namespace detail {

inline constexpr double kCountingBase = 0x1.8p52;

OPBENCH_INLINE double to_float64(Int64 x) {
  return bit_cast<double>((x + bit_cast<std::int64_t>(kCountingBase)).value) - kCountingBase;
}

OPBENCH_INLINE Int64 to_int64(double x) {
  return Int64(bit_cast<std::int64_t>(x + kCountingBase)) - bit_cast<std::int64_t>(kCountingBase);
}

}  // namespace detail

// These two need small arguments.
OPBENCH_INLINE Int64 quick_quotient(Int64 a, Int64 b) {
  const double quotient = trunc(detail::to_float64(a) / detail::to_float64(b));
  return detail::to_int64(select(b == 0, 0.0, quotient));
}

OPBENCH_INLINE Int64 quick_modulo(Int64 a, Int64 b) {
  const double dividend = detail::to_float64(a);
  const double divisor = detail::to_float64(b);
  return detail::to_int64(select(b == 0, 0.0, dividend - floor(dividend / divisor) * divisor));
}

// Narrower integers always divide exactly as reals.
template <class T>
OPBENCH_INLINE Wrapping<T> quick_modulo(Wrapping<T> a, Wrapping<T> b) {
  const auto dividend = static_cast<RealOf<T>>(a.value);
  const auto divisor = static_cast<RealOf<T>>(b.value | (b == 0 ? 1 : 0));
  return static_cast<std::int32_t>(dividend - floor(dividend / divisor) * divisor);
}

template <class T>
OPBENCH_INLINE bool opposes(T rest, T divisor) {
  return (rest != 0) & ((rest < 0) != (divisor < 0));
}

// Moves a remainder to the divisor's side of zero. A zero takes the divisor's sign.
template <class T>
OPBENCH_INLINE T with_sign_of(T divisor, T rest) {
  const T moved = rest + divisor;
  const T result = opposes(rest, divisor) ? moved : rest;
  if constexpr (Real<T>) {
    return copysign(result, divisor);
  } else {
    return result;
  }
}

template <class T>
OPBENCH_INLINE T floor_quotient(T a, T b) {
  if constexpr (Real<T>) {
    return floor(a / b);
  } else {
    return a / b - indicator<T>(opposes(remainder(a, b), b));
  }
}

}  // namespace opbench::ops::math
