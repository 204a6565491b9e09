#pragma once

#include <cstdint>

#include "opbench/ops/functors/math.h"
#include "opbench/ops/wrapping.h"

namespace opbench::ops::math {

// Returns whether remainder() is right for a and b: both are finite, and the quotient has few bits.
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
