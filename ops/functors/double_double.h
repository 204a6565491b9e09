#pragma once

#include <cstdint>

#include "opbench/ops/functors/math.h"

namespace opbench::ops::math {

// This holds a number as the sum of two doubles, for about 100 bits. It needs -ffp-contract=off,
// and values well inside double's range.
struct DoubleDouble {
  double high = 0;
  double low = 0;

  OPBENCH_INLINE constexpr DoubleDouble(double value, double rest = 0) : high(value), low(rest) {}

  OPBENCH_INLINE friend DoubleDouble operator-(DoubleDouble a) { return {-a.high, -a.low}; }
  OPBENCH_INLINE friend DoubleDouble operator-(DoubleDouble a, DoubleDouble b) { return a + -b; }

  OPBENCH_INLINE friend DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
    const double sum = a.high + b.high;
    const double from_b = sum - a.high;
    return normalised(sum, (a.high - (sum - from_b)) + (b.high - from_b) + (a.low + b.low));
  }

  OPBENCH_INLINE friend DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
    const double product = a.high * b.high;
    const double a1 = upper_half(a.high);
    const double b1 = upper_half(b.high);
    const double a2 = a.high - a1;
    const double b2 = b.high - b1;
    const double error = (a1 * b1 - product) + a1 * b2 + a2 * b1 + a2 * b2;
    return {product, error + (a.high * b.low + a.low * b.high)};
  }

  OPBENCH_INLINE friend DoubleDouble operator/(DoubleDouble a, DoubleDouble b) {
    const double quotient = a.high / b.high;
    const DoubleDouble back = b * quotient;
    return {quotient, ((a.high - back.high) + (a.low - back.low)) / b.high};
  }

 private:
  OPBENCH_INLINE static DoubleDouble normalised(double large, double small) {
    const double sum = large + small;
    return {sum, small - (sum - large)};
  }

  // Keeps so few bits that the product of two results is exact.
  OPBENCH_INLINE static double upper_half(double value) {
    return bit_cast<double>(bit_cast<std::uint64_t>(value) & ~std::uint64_t{0x7ffffff});
  }
};

// These let one formula be written for both double and DoubleDouble.
OPBENCH_INLINE double high_of(double x) { return x; }
OPBENCH_INLINE double low_of(double /*x*/) { return 0; }
OPBENCH_INLINE double high_of(DoubleDouble x) { return x.high; }
OPBENCH_INLINE double low_of(DoubleDouble x) { return x.low; }

template <class Wide>
OPBENCH_INLINE Wide wide(double high, double low) {
  if constexpr (Real<Wide>) {
    return high;
  } else {
    return {high, low};
  }
}

// Returns ln x to about 65 bits. x must be positive.
OPBENCH_INLINE DoubleDouble log(DoubleDouble x) {
  // This splits x into m 2^e, with m between the square roots of 1/2 and 2.
  const std::uint64_t biased = (bit_cast<std::uint64_t>(x.high) + 0x00095f619980c433) >> 52;
  const double e = bit_cast<double>(biased | 0x4330000000000000) - (0x1p52 + 1023);
  const auto m = bit_cast<double>(bit_cast<std::uint64_t>(x.high) - ((biased - 1023) << 52));
  // The series uses ln m = 2 atanh s.
  const DoubleDouble s = DoubleDouble(m - 1) / (DoubleDouble(m) + 1);
  const DoubleDouble s2 = s * s;
  const double tail = s2.high * polynomial(s2.high, 1. / 5, 1. / 7, 1. / 9, 1. / 11, 1. / 13,
                                           1. / 15, 1. / 17, 1. / 19, 1. / 21, 1. / 23, 1. / 25);
  const DoubleDouble half = s + s * s2 * (DoubleDouble(1. / 3, 0x1.5555555555555p-56) + tail);
  const DoubleDouble ln2(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56);
  return ln2 * e + DoubleDouble(2 * half.high, 2 * half.low + x.low / x.high);
}

}  // namespace opbench::ops::math
