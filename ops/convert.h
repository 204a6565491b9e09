#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "opbench/ops/dtype.h"
#include "opbench/ops/functors/math.h"
#include "opbench/ops/portable.h"

namespace opbench::ops {
namespace detail {

// Before AVX-512, x86-64 cannot convert a vector between int64 and float64. So these two take the
// halves of an integer apart. The low bits of a float64 of a fixed exponent then hold each one.
inline constexpr double kLowBase = 0x1p52;
inline constexpr double kHighBase = 0x1p84;
inline constexpr std::uint64_t kSignBit = std::uint64_t{1} << 63;

OPBENCH_INLINE double float64_of(std::int64_t value) {
  const std::uint64_t bits = static_cast<std::uint64_t>(value) ^ kSignBit;
  const auto high = bit_cast<double>(bit_cast<std::uint64_t>(kHighBase) | bits >> 32);
  const auto low = bit_cast<double>(bit_cast<std::uint64_t>(kLowBase) | (bits & 0xffffffff));
  return (high - (kHighBase + 0x1p63 + kLowBase)) + low;
}

// The value must be in range. It is truncated.
OPBENCH_INLINE std::int64_t int64_of(double value) {
  const double whole = std::trunc(value);
  const double high = std::floor(whole * 0x1p-32);
  const double low = whole - high * 0x1p32;
  return static_cast<std::int64_t>(bit_cast<std::uint64_t>(high + 1.5 * kLowBase) << 32 |
                                   (bit_cast<std::uint64_t>(low + kLowBase) & 0xffffffff));
}

// This is the default of `CastsInt64`, which says that the processor needs neither function.
#ifdef __CUDA_ARCH__
inline constexpr bool kCastsInt64 = true;
#else
inline constexpr bool kCastsInt64 = false;
#endif

}  // namespace detail

// Converts a result that was computed in floating point to an integer. It takes the nearest one if
// that is within a library function's error (so the cube root of 27 is 3), and otherwise truncates.
// It saturates, and NaN becomes 0.
template <std::integral T, bool CastsInt64 = detail::kCastsInt64, std::floating_point Real>
OPBENCH_INLINE T to_integer(Real value) {
  constexpr int kDigits = std::numeric_limits<T>::digits;
  constexpr T kMax = static_cast<T>((std::uint64_t{1} << kDigits) - 1);
  constexpr T kMin = std::is_signed_v<T> ? static_cast<T>(-kMax - 1) : T{0};
  constexpr Real kEpsilon = sizeof(Real) == 4 ? Real{0x1p-23} : Real{0x1p-52};
  // kTop is the largest real that converts; for int64 it is below kMax.
  constexpr Real kTop = sizeof(T) == 8 ? Real{0x1p63} * (1 - kEpsilon / 2) : Real{1} * kMax;
  constexpr Real kBottom = kMin;

  // Adding 1/epsilon rounds away the fraction, where there is one.
  const Real magnitude = std::fabs(value);
  const Real nearest = (magnitude + 1 / kEpsilon) - 1 / kEpsilon;
  const bool snaps = (nearest > magnitude) & (nearest - magnitude <= 4 * kEpsilon * nearest) &
                     (sizeof(T) < 8 || magnitude < 1 / kEpsilon);
  Real result = std::copysign(math::select(snaps, nearest, magnitude), value);
  result = math::select(value == value, result, 0);
  result = math::select(result < kTop, result, kTop);
  result = math::select(result > kBottom, result, kBottom);
  if constexpr (sizeof(T) == 8) {
    return (CastsInt64 ? static_cast<T>(result) : static_cast<T>(detail::int64_of(result))) |
           (value > kTop ? kMax : 0);
  } else {
    return static_cast<T>(static_cast<std::int32_t>(result));
  }
}

// Converts one element. Reals round to nearest even, and integers wrap into narrower ones.
template <class To, bool CastsInt64 = detail::kCastsInt64, class From>
OPBENCH_INLINE To convert(From value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (std::is_integral_v<To> && !std::is_integral_v<From>) {
    using Real = std::conditional_t<sizeof(To) == 1, NativeOf<From>, double>;
    return to_integer<To, CastsInt64>(static_cast<Real>(static_cast<NativeOf<From>>(value)));
  } else if constexpr (std::is_same_v<To, double> && std::is_same_v<From, std::int64_t> &&
                       !CastsInt64) {
    return detail::float64_of(value);
  } else {
    return static_cast<To>(static_cast<NativeOf<To>>(static_cast<NativeOf<From>>(value)));
  }
}

}  // namespace opbench::ops
