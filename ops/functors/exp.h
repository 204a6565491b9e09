#pragma once

#include <cstdint>
#include <type_traits>

#include "opbench/ops/functors/basics.h"

// On the CPU the exponential is our own. Being inline, it is faster than libmvec's, and it has no
// slow path at either end. Its error of about 1 ULP leaves room for the formulas built on it.
namespace opbench::ops::math {
namespace detail {

template <class T>
struct ExpTraits : Format<T> {
  using Format<T>::kSingle;
  // Beyond this, on either side, the result is zero or infinite.
  static constexpr T kLimit = kSingle ? 104 : 746;
  // ln 2 is split into two parts. The first is so short that its multiples are exact.
  static constexpr T kLn2High = T(kSingle ? 0x1.62e4p-1 : 0x1.62e42feep-1);
  static constexpr T kLn2Low = T(kSingle ? 1.42860682e-6 : 0x1.a39ef35793c76p-33);
};

// Returns (e^r - 1 - r) / r^2, for |r| <= ln(2) / 2.
OPBENCH_INLINE float curve(float r, float r2) {
  return (0.5F + r * 0.166665770F) +
         r2 * ((0.0416665547F + r * 0.00836317418F) + r2 * 0.00139261775F);
}

OPBENCH_INLINE double curve(double r, double r2) {
  return polynomial(r2, 0.5000000000000001, 0.041666666666624136, 0.001388888891720967,
                    2.4801521302241082e-05, 2.7620085455018414e-07) +
         r * polynomial(r2, 0.16666666666666669, 0.008333333333330063, 0.00019841269863050506,
                        2.7557268464831627e-06, 2.510038319586702e-08);
}

// This stands for e^x = (1 + excess) 2^n, where `biased` holds n + Bias in its low bits.
template <class T>
struct Reduced {
  T excess;
  typename ExpTraits<T>::Bits biased;
};

template <int Bias, class T>
OPBENCH_INLINE Reduced<T> reduce(T x) {
  using Traits = ExpTraits<T>;
  // A number of this size has no fraction, so the addition rounds to an integer.
  constexpr T kShift = T(1.5) * T(std::uint64_t{1} << Traits::kFractionBits) + Bias;
  const T shifted = x * T(1.4426950408889634) + kShift;
  const T n = shifted - kShift;
  const T r = (x - n * Traits::kLn2High) - n * Traits::kLn2Low;
  const T r2 = r * r;
  return {r + r2 * curve(r, r2), bit_cast<typename Traits::Bits>(shifted)};
}

template <class T>
OPBENCH_INLINE T from_exponent(typename ExpTraits<T>::Bits biased) {
  return bit_cast<T>(biased << ExpTraits<T>::kFractionBits);
}

// Returns |x|, capped at the limit. NaN stays NaN.
template <class T>
OPBENCH_INLINE T limited(T x) {
  constexpr T kLimit = ExpTraits<T>::kLimit;
  return select(fabs(x) > kLimit, kLimit, fabs(x));
}

}  // namespace detail

template <Real T>
OPBENCH_INLINE T exp(T x) {
#ifdef __CUDA_ARCH__
  return std::exp(x);
#else
  // 2^n comes in two halves, so that the result can overflow or be denormal.
  constexpr T kLimit = detail::ExpTraits<T>::kLimit;
  const T capped = x > kLimit ? kLimit : x;
  const auto [excess, biased] =
      detail::reduce<2 * detail::ExpTraits<T>::kBias>(capped < -kLimit ? -kLimit : capped);
  const T half = detail::from_exponent<T>(biased >> 1);
  return (half * excess + half) * detail::from_exponent<T>(biased - (biased >> 1));
#endif
}

template <Real T>
OPBENCH_INLINE T expm1(T x) {
#ifdef __CUDA_ARCH__
  return std::expm1(x);
#else
  // This works with half of 2^n, since 2^n itself may overflow where the result does not.
  constexpr T kMost = Format<T>::kSingle ? 89 : 710;
  const auto [excess, biased] =
      detail::reduce<Format<T>::kBias - 1>(select(x > kMost, kMost, select(x < -40, T(-40), x)));
  const T half = detail::from_exponent<T>(biased);
  return select(fabs(x) < T(0x1p-60), x, 2 * (half * excess + (half - T(0.5))));
#endif
}

// Returns e^-|x|, which cannot overflow.
template <Real T>
OPBENCH_INLINE T decay(T x) {
#ifdef __CUDA_ARCH__
  return std::exp(-fabs(x));
#else
  const auto [excess, biased] =
      detail::reduce<detail::ExpTraits<T>::kBias + 64>(-detail::limited(x));
  return (1 + excess) * detail::from_exponent<T>(biased) * T(0x1p-64);
#endif
}

}  // namespace opbench::ops::math
