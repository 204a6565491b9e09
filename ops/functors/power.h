#pragma once

#include "opbench/ops/convert.h"
#include "opbench/ops/functors/math.h"
#include "opbench/ops/wrapping.h"

// These return a^b, and g times its derivatives by a and by b.
namespace opbench::ops::math {

template <class T>
OPBENCH_INLINE T power(T a, T b) {
  return pow(a, b);
}

template <class T>
OPBENCH_INLINE T power_by_base(T g, T a, T b) {
  return g * select(b == 0, T(0), b * pow(a, b - 1));
}

template <class T>
OPBENCH_INLINE T power_by_exponent(T g, T a, T b) {
  return g * select((a == 0) & (b >= 0), T(0), pow(a, b) * log(a));
}

namespace detail {

// Returns a if b has this bit, else 1. GCC would widen narrow elements to choose between them.
template <class T>
OPBENCH_INLINE Wrapping<T> factor_for(int bit, Wrapping<T> a, Wrapping<T> b) {
  if constexpr (sizeof(T) < 4) {
    const Wrapping<T> mask = -Wrapping<T>(b.value >> bit & 1);
    return Wrapping<T>((a - 1).value & mask.value) + 1;
  } else {
    return (b.value & 1 << bit) != 0 ? a.value : T{1};
  }
}

// Multiplies `result` by a to the lowest bits of b, by repeated squaring. A fixed number of steps
// vectorises.
template <int Bits, class T>
OPBENCH_INLINE Wrapping<T> power_of_bits(Wrapping<T> a, Wrapping<T> b, Wrapping<T> result = 1) {
  if constexpr (sizeof(T) == 1 && !kIsClang) {
    // x86 multiplies no bytes, and GCC would widen and narrow them at every step. It keeps them
    // wide if the result is the high byte.
    using Byte = std::uint8_t;
    const auto wide = power_of_bits<Bits, std::uint16_t>(
        static_cast<Byte>(a.value), static_cast<Byte>(b.value), result.value * 256);
    return wide.value >> 8;
  } else {
#ifndef __CUDACC__
#pragma GCC unroll 8
#endif
    for (int bit = 0; bit < Bits; ++bit, a = a * a) result = result * factor_for(bit, a, b);
    return result;
  }
}

// Returns a^b for b >= 0. The result wraps.
template <class T>
OPBENCH_INLINE Wrapping<T> whole_power(Wrapping<T> a, Wrapping<T> b) {
  Wrapping<T> result = 1;
  for (T rest = b.value; rest > 0; rest /= 2, a = a * a)
    result = result * (rest % 2 != 0 ? a.value : T{1});
  return result;
}

template <class T>
OPBENCH_INLINE RealOf<T> real(Wrapping<T> number) {
  return static_cast<RealOf<T>>(number.value);
}

}  // namespace detail

template <class T>
OPBENCH_INLINE Wrapping<T> power(Wrapping<T> a, Wrapping<T> b) {
  // A negative power truncates or saturates to one of these values.
  const T of_minus_one = static_cast<T>(1 - 2 * (b.value & 1));
  const T of_zero = to_integer<T>(RealOf<T>(kInfinity));
  const auto where = [](bool condition, T value) { return value & -T{condition}; };
  const auto fraction =
      static_cast<T>(where(a == 1, 1) | where(a == -1, of_minus_one) | where(a == 0, of_zero));
  const T whole =
      (sizeof(T) == 1 ? detail::power_of_bits<8>(a, b) : detail::whole_power(a, b)).value;
  if constexpr (sizeof(T) == 1) return where(b < 0, fraction) | where(b >= 0, whole);
  return b < 0 ? fraction : whole;
}

template <class T>
concept WideInteger = kIsOneOf<T, Wrapping<std::int32_t>, Wrapping<std::int64_t>>;

template <WideInteger T>
OPBENCH_INLINE bool has_quick_power(T b) {
  return (b.value & ~15) == 0;
}

// This is power() wherever has_quick_power() does not say otherwise.
template <class T>
OPBENCH_INLINE T quick_power(T a, T b) {
  if constexpr (WideInteger<T>) {
    return detail::power_of_bits<4>(a, b);
  } else {
    return power(a, b);
  }
}

template <class T>
OPBENCH_INLINE Wrapping<T> power_by_base(Wrapping<T> g, Wrapping<T> a, Wrapping<T> b) {
  if (b < 0) return to_integer<T>(power_by_base(detail::real(g), detail::real(a), detail::real(b)));
  // The branch keeps signed types from vectorising, and scalar code does better to stop early.
  if constexpr (kIsOneOf<T, std::uint8_t>) return g * b * detail::power_of_bits<8>(a, b - 1);
  return g * b * detail::whole_power(a, b - 1);
}

template <class T>
OPBENCH_INLINE Wrapping<T> power_by_exponent(Wrapping<T> g, Wrapping<T> a, Wrapping<T> b) {
  return to_integer<T>(power_by_exponent(detail::real(g), detail::real(a), detail::real(b)));
}

}  // namespace opbench::ops::math
