#pragma once

#include <cmath>
#include <concepts>
#include <limits>

#include "opbench/ops/portable.h"
#include "opbench/ops/scalar.h"
#include "opbench/ops/wrapping.h"

namespace opbench::ops {

// A threshold is any number, as integers of type T compare with it. It need not be one of them:
// every uint8 is less than 256, and 0 is less than 0.001.
template <std::integral T>
struct Threshold {
  static constexpr T kMin = std::numeric_limits<T>::min();
  static constexpr T kMax = std::numeric_limits<T>::max();
  // The number lies on one of these sides of `nearest`.
  static constexpr T kEqual = 0;
  static constexpr T kAbove = 1;
  static constexpr T kBelow = 2;
  static constexpr T kUnordered = 3;

  T nearest = 0;  // This is the number, truncated and saturated.
  T side = kEqual;

  static Threshold of(const Scalar& scalar) {
    // A long double holds every int64 and every double.
    const long double value =
        scalar.is_integer() ? static_cast<long double>(scalar.integer()) : scalar.real();
    if (std::isnan(value)) return {0, kUnordered};
    const T whole = value <= kMin ? kMin : value >= kMax ? kMax : static_cast<T>(value);
    return {whole, value > whole ? kAbove : value < whole ? kBelow : kEqual};
  }

  OPBENCH_INLINE bool is_nan() const { return side == kUnordered; }

  // In each comparison only one step depends on x, so a loop does the others once.
  OPBENCH_INLINE friend bool operator==(Wrapping<T> x, Threshold s) {
    return static_cast<T>((x.value ^ s.nearest) | s.side) == kEqual;
  }
  OPBENCH_INLINE friend bool operator!=(Wrapping<T> x, Threshold s) { return !(x == s); }
  OPBENCH_INLINE friend bool operator<(Wrapping<T> x, Threshold s) {
    return s.is_over(x, s.side == kAbove);
  }
  OPBENCH_INLINE friend bool operator<=(Wrapping<T> x, Threshold s) {
    return s.is_over(x, s.side != kBelow);
  }
  OPBENCH_INLINE friend bool operator>(Wrapping<T> x, Threshold s) {
    return s.is_under(x, s.side == kBelow);
  }
  OPBENCH_INLINE friend bool operator>=(Wrapping<T> x, Threshold s) {
    return s.is_under(x, s.side != kAbove);
  }

 private:
  // `at_nearest` is the answer for an x that equals `nearest`. Where no x will do, x is replaced by
  // one that fails. A second condition would be spread over the lanes again in every iteration.
  OPBENCH_INLINE bool is_over(Wrapping<T> x, bool at_nearest) const {
    const T never = mask_of(is_nan() | (!at_nearest & (nearest == kMin)));
    const T last = (Wrapping<T>(nearest) - !at_nearest).value;
    return static_cast<T>(x.value | never) <= static_cast<T>((last & ~never) | (kMin & never));
  }
  OPBENCH_INLINE bool is_under(Wrapping<T> x, bool at_nearest) const {
    const T never = mask_of(is_nan() | (!at_nearest & (nearest == kMax)));
    const T first = (Wrapping<T>(nearest) + !at_nearest).value;
    return static_cast<T>(x.value & ~never) >= static_cast<T>((first & ~never) | (kMax & never));
  }
  OPBENCH_INLINE static T mask_of(bool is_set) { return (-Wrapping<T>(is_set)).value; }
};

}  // namespace opbench::ops
