#pragma once

#include "opbench/ops/functors/basics.h"

// This logarithm serves formulas that need none of its special cases, or that take it of 1 + x. On
// the CPU that beats a call of libmvec.
namespace opbench::ops::math {
namespace detail {

// This stands for (1 + excess) 2^exponent, where 1 + excess lies between the roots of 1/2 and 2.
template <class T>
struct Scaled {
  T excess;
  T exponent;
};

// Takes the exponent of a positive normal number. `shift` holds it at its place among the bits.
template <class T>
struct Exponent {
  using Bits = typename Format<T>::Bits;

  OPBENCH_INLINE explicit Exponent(T x) {
    constexpr int kPlace = Format<T>::kFractionBits;
    constexpr T kWhole = T(Bits{1} << kPlace);
    const Bits biased =
        (bit_cast<Bits>(x) + (bit_cast<Bits>(T(1)) - bit_cast<Bits>(T(0.7071067811865476)))) >>
        kPlace;
    value = bit_cast<T>(biased | bit_cast<Bits>(kWhole)) - (kWhole + Format<T>::kBias);
    shift = (biased << kPlace) - bit_cast<Bits>(T(1));
  }

  // Returns x / 2^value, which must be a normal number.
  OPBENCH_INLINE T divide(T x) const { return bit_cast<T>(bit_cast<Bits>(x) - shift); }

  T value;
  Bits shift;
};

template <class T>
OPBENCH_INLINE Scaled<T> scale_normal(T x) {
  const Exponent<T> exponent(x);
  return {exponent.divide(x) - 1, exponent.value};
}

// Scales 1 + x, without the rounding error of that sum.
template <class T>
OPBENCH_INLINE Scaled<T> scale_next(T x) {
  const Exponent<T> exponent(1 + x);
  return {exponent.divide(x) + (exponent.divide(4) * T(0.25) - 1), exponent.value};
}

// Returns ln(1 + f) = 2 atanh s, arranged so that f, which is exact, carries most of it.
template <class T>
OPBENCH_INLINE T log_of_excess(T f) {
  const T s = f / (2 + f);
  const T z = s * s;
  if constexpr (Format<T>::kSingle) {
    return f - s * (f - z * polynomial(z, 0.66666685F, 0.39988778F, 0.29580053F));
  } else {
    const T zz = z * z;
    const T curve =
        polynomial(zz, 0.666666666666667, 0.2857142862600327, 0.18182889455674947,
                   0.14616585424888623) +
        z * polynomial(zz, 0.39999999999899444, 0.22222211130259878, 0.15331710618210773);
    return f - s * (f - z * curve);
  }
}

template <class T>
OPBENCH_INLINE T natural(Scaled<T> x) {
  return x.exponent * T(0.6931471805599453) + log_of_excess(x.excess);
}

}  // namespace detail

// Returns ln(1 + x), for an x that is finite and not negative.
template <Real T>
OPBENCH_INLINE T plain_log1p(T x) {
#ifdef __CUDA_ARCH__
  return std::log1p(x);
#else
  return detail::natural(detail::scale_next(x));
#endif
}

template <Real T>
OPBENCH_INLINE T log1p(T x) {
#ifdef __CUDA_ARCH__
  return std::log1p(x);
#else
  const T value = copysign(detail::natural(detail::scale_next(x)), x);
  return select(x > -1, select(x == T(kInfinity), x, value),
                select(x == -1, T(-kInfinity), T(kNan)));
#endif
}

}  // namespace opbench::ops::math
