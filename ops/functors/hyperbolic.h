#pragma once

#include "opbench/ops/functors/exp.h"
#include "opbench/ops/functors/log.h"

// Our own exponential and logarithm make these hyperbolic functions faster than libmvec's.
namespace opbench::ops::math {
namespace detail {

// From here on, asinh and acosh both equal ln 2x, and x squared may overflow.
inline constexpr double kFarOut = 0x1p30;

// Returns ln(1 + near), or ln 2x if x is beyond kFarOut.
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
  // The numerator and the denominator each come from the excess with one rounding.
  return copysign((power * excess + (power - 1)) / (power * excess + (power + 1)), x);
#endif
}

// This quotient was fitted up to 9, where tanh rounds to 1. It is within 4 ULP of float32 for every
// value that a bfloat16 holds, though not for all others.
OPBENCH_INLINE float tanh_of_bfloat16(float x) {
  const float held = select(fabs(x) > 9, copysign(9.0F, x), x);
  const float square = held * held;
  return held *
         polynomial(square, 1, 0.133839737F, 0.00349898824F, 2.06611329e-5F, 1.34196405e-8F) /
         polynomial(square, 1, 0.467172952F, 0.0258901766F, 0.000329102553F, 7.80465551e-7F);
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
  // The argument is 2x / (1 - x). For a small x it is rearranged so that its larger term is exact.
  const T quotient = 2 * size / (1 - size);
  const T half = plain_log1p(select(size < T(0.5), 2 * size + size * quotient, quotient)) / 2;
  return copysign(select(size < 1, half, select(size == 1, T(kInfinity), T(kNan))), x);
#endif
}

}  // namespace opbench::ops::math
