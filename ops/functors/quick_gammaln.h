#pragma once

#include "opbench/ops/functors/log.h"

// This computes gammaln where it has no poles and no zeros but 1 and 2, so T is precise enough.
namespace opbench::ops::math {

namespace detail {

// Returns (x - k)(x - k - 1), leaving out a factor if x does not take that step down.
template <class T>
OPBENCH_INLINE T two_steps(T x, T k) {
  return select(x >= k + T(1.5), x - k, 1) * select(x >= k + T(2.5), x - (k + 1), 1);
}

}  // namespace detail

template <Real T>
OPBENCH_INLINE bool has_quick_gammaln(T x) {
  return (x > T(0x1p-60)) & (x < T(0x1p60));
}

// Below 8, x moves by whole steps to a z between 0.75 and 2.5, where ln gamma is (z - 1)(z - 2)
// times a fitted ratio. From there on it is Stirling's series. The two share a division and a
// logarithm.
template <Real T>
OPBENCH_INLINE T quick_gammaln(T x) {
  const bool is_low = x < T(0.75);
  const bool is_high = x >= 8;
  const T t = select(is_low, x, x - select(x < T(2.5), T(1), floor(x - T(0.5))));
  const T z = t + 1;
  const T zz = z * z;
  const T numerator = polynomial(zz, T(-0.39109316988118353), T(-49.417800288205704),
                                 T(-46.38736211474572), T(-0.46270852075106556)) +
                      z * polynomial(zz, T(-9.657371250817476), T(-80.23656173951356),
                                     T(-9.133479842436502), T(-0.00017457655493048656));
  const T denominator =
      polynomial(zz, T(0.27895812151877497), T(122.65369161876875), T(372.7658782758981),
                 T(23.935797272883136)) +
      z * polynomial(zz, T(13.557777513015845), T(349.54463867189304), T(156.18984557321684), T(1));
  const T ratio = select(is_high, T(1), numerator) / select(is_high, x, denominator);

  const T steps =
      detail::two_steps(x, T(1)) * detail::two_steps(x, T(3)) * detail::two_steps(x, T(5));
  const T argument = select(is_high, x * T(0.36787944117144233), select(is_low, x, steps));
  const T logarithm = detail::natural(detail::scale_normal(argument));

  // Each form is used where its subtraction loses no accuracy.
  const T zeros = select(t < T(0.5), t * t - t, t * (t - 1));
  const T near = zeros * (T(0.4831289505409809) + (t - T(0.5)) * ratio);
  const T series = ratio * polynomial(ratio * ratio, T(1. / 12), T(-1. / 360), T(1. / 1260),
                                      T(-1. / 1680), T(1. / 1188), T(-691. / 360360), T(1. / 156));
  const T far = (x - T(0.5)) * logarithm + (T(0.4189385332046728) + series);
  return select(is_high, far, near + select(is_low, -logarithm, logarithm));
}

}  // namespace opbench::ops::math
