#pragma once

#include "opbench/ops/functors/exp.h"
#include "opbench/ops/functors/log.h"

// The hyperbolic functions that our exponential and logarithm make faster than libmvec's.
namespace opbench::ops::math {
namespace detail {

// From here on both inverses are ln 2x, while their squares may overflow.
inline constexpr double kFarOut = 0x1p30;

// ln(1 + near), or if x is far out, ln 2x.
template <class T>
OPBENCH_INLINE T inverse_of(T near, T x) {
  const bool is_far = x > T(kFarOut);
  Scaled<T> scaled = scale_next(select(is_far, x - 1, near));
  scaled.exponent += select(is_far, T(1), 0);
  return select(x < T(kInfinity), natural(scaled), x);
}

}  // namespace detail

template <Real T>
OPBENCH_INLINE T tanh(T x) {
#ifdef __CUDA_ARCH__
  return std::tanh(x);
#else
  const auto [excess, biased] =
      detail::reduce<Format<T>::kBias>(select(fabs(x) > 20, T(40), 2 * fabs(x)));
  const T power = detail::from_exponent<T>(biased);
  // Both come from the excess with one rounding.
  return copysign((power * excess + (power - 1)) / (power * excess + (power + 1)), x);
#endif
}

template <Real T>
OPBENCH_INLINE T asinh(T x) {
#ifdef __CUDA_ARCH__
  return std::asinh(x);
#else
  const T size = fabs(x);
  return copysign(detail::inverse_of(size + x * x / (1 + sqrt(1 + x * x)), size), x);
#endif
}

template <Real T>
OPBENCH_INLINE T acosh(T x) {
#ifdef __CUDA_ARCH__
  return std::acosh(x);
#else
  const T above = x - 1;
  return select(x < 1, T(kNan), detail::inverse_of(above + sqrt(above * above + 2 * above), x));
#endif
}

template <Real T>
OPBENCH_INLINE T atanh(T x) {
#ifdef __CUDA_ARCH__
  return std::atanh(x);
#else
  const T size = fabs(x);
  // 2x / (1 - x), with the larger part of a small one exact.
  const T quotient = 2 * size / (1 - size);
  const T half = plain_log1p(select(size < T(0.5), 2 * size + size * quotient, quotient)) / 2;
  return copysign(select(size < 1, half, select(size == 1, T(kInfinity), T(kNan))), x);
#endif
}

}  // namespace opbench::ops::math
