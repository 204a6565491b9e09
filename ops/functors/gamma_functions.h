#pragma once

#include <numbers>
#include <type_traits>

#include "opbench/ops/functors/double_double.h"
#include "opbench/ops/functors/exp.h"
#include "opbench/ops/functors/math.h"

// These gamma functions have no branches. Each shifts |x| up by ten, uses Stirling's series there,
// and reflects a negative x. They work in twice the precision of their result.
namespace opbench::ops::math {
namespace detail {

template <class T>
using Wide = std::conditional_t<sizeof(T) == 4, double, DoubleDouble>;

// Below kTiny, gamma is 1/x. Above kHuge, Stirling's series needs only its first two terms.
inline constexpr double kTiny = 0x1p-60;
inline constexpr double kHuge = 0x1p60;

// Returns ln gamma(w), for w >= 10.
template <class W>
OPBENCH_INLINE W stirling(W w) {
  const double r = 1 / high_of(w);
  const double series = r * polynomial(r * r, 1. / 12, -1. / 360, 1. / 1260, -1. / 1680, 1. / 1188,
                                       -691. / 360360, 1. / 156, -3617. / 122400, 43867. / 244188);
  const W half_ln_two_pi = wide<W>(0x1.d67f1c864beb5p-1, -0x1.65b5a1b7ff5dfp-55);
  return (w - 0.5) * log(w) - w + (half_ln_two_pi + series);
}

// Returns z (z + 1) ... (z + 9), with the factors paired off from both ends.
template <class W>
OPBENCH_INLINE W rising(double z) {
  const W t = (W(z) + 9) * z;
  return t * (t + 8) * (t + 14) * (t + 18) * (t + 20);
}

template <int K>
inline constexpr double kSineTerm = static_cast<double>([] {
  long double term = 1;
  for (int k = 1; k <= K; ++k)
    term *=
        -std::numbers::pi_v<long double> * std::numbers::pi_v<long double> / (2 * k * (2 * k + 1));
  return term;
}());

// Returns sin(pi r) / pi, for |r| <= 1/2.
template <class W>
OPBENCH_INLINE W sine(double r) {
  const W t = W(r) * r;
  const double tail =
      high_of(t) * polynomial(high_of(t), kSineTerm<2>, kSineTerm<3>, kSineTerm<4>, kSineTerm<5>,
                              kSineTerm<6>, kSineTerm<7>, kSineTerm<8>, kSineTerm<9>, kSineTerm<10>,
                              kSineTerm<11>);
  return (t * (wide<W>(-0x1.a51a6625307d3p0, -0x1.1873d8912200cp-55) + tail) + 1) * r;
}

template <class W>
OPBENCH_INLINE W pick(bool condition, W a, W b) {
  return wide<W>(select(condition, high_of(a), high_of(b)),
                 select(condition, low_of(a), low_of(b)));
}

// The parts stand for |gamma(x)| = e^exponent * factor.
template <class W>
struct Parts {
  W exponent;
  W factor;
};

// `z` is |x|, held between kTiny and kHuge.
template <class W>
OPBENCH_INLINE Parts<W> parts(double x, double z) {
  const W exponent = stirling(W(z) + 10);
  const W product = rising<W>(z);
  const W reflection = sine<W>(fabs(z - rint(z))) * z;
  return {pick(x < 0, -exponent, exponent),
          pick(x < 0, product, W(1)) / pick(x < 0, reflection, product)};
}

OPBENCH_INLINE double held(double z, double most) {
  return select(z < kTiny, kTiny, select(z > most, most, z));
}

OPBENCH_INLINE bool is_negative_integer(double x) { return (x < 0) & (x == rint(x)); }

// Returns the product of the parts. One grows as the other shrinks, so each would leave double's
// range before their product does.
template <class W>
OPBENCH_INLINE double magnitude(const Parts<W>& parts, double sign) {
  const auto& [exponent, factor] = parts;
  const W shift = wide<W>(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56) * copysign(256.0, sign);
  const W rest = exponent - shift;
  const double rounded = high_of(factor) + (low_of(factor) + high_of(factor) * low_of(rest));
  return exp(high_of(rest)) * rounded * select(sign < 0, 0x1p-256, 0x1p256);
}

}  // namespace detail

template <Real T>
OPBENCH_INLINE bool has_quick_gamma(T x) {
  return (x >= T(detail::kTiny)) & (x < 190);
}

// This gives gamma()'s bits, for an x that needs no reflection.
template <Real T>
OPBENCH_INLINE T quick_gamma(T x) {
  using W = detail::Wide<T>;
  return static_cast<T>(
      detail::magnitude<W>({detail::stirling(W(double{x}) + 10), W(1) / detail::rising<W>(x)}, 1));
}

template <Real T>
OPBENCH_INLINE T gamma(T value) {
  const double x = value;
  // Beyond 190 the result is infinite or zero.
  double result =
      detail::magnitude(detail::parts<detail::Wide<T>>(x, detail::held(fabs(x), 190.5)), x);
  // Gamma is negative between -1 and 0, between -3 and -2, and so on.
  result = select((x < 0) & (floor(x / 2) != floor(x) / 2), -result, result);
  result = select(detail::is_negative_integer(x), kNan, result);
  return static_cast<T>(select(fabs(x) < detail::kTiny, 1 / x, result));
}

template <Real T>
OPBENCH_INLINE T gammaln(T value) {
  const double x = value;
  const double z = fabs(x);
  const auto [exponent, factor] = detail::parts<detail::Wide<T>>(x, detail::held(z, 0x1p60));
  // At either extreme only the logarithm of z is needed, so z takes the factor's place.
  const bool is_extreme = (z < detail::kTiny) | (z > detail::kHuge);
  const double rescale = select(z < 1, 0x1p100, 0x1p-100);
  const auto logarithm = log(detail::pick<detail::Wide<T>>(is_extreme, z * rescale, factor));
  const double ln_z = high_of(logarithm - copysign(100 * std::numbers::ln2, 1 - z));
  double result =
      select(is_extreme, select(z < 1, -ln_z, z * (ln_z - 1)), high_of(exponent + logarithm));
  result = select((x == 1) | (x == 2), 0.0, result);
  return static_cast<T>(
      select(detail::is_negative_integer(x) | (z == 0) | (z == kInfinity), kInfinity, result));
}

// Double precision is enough here, since the bound is absolute where terms cancel.
template <Real T>
OPBENCH_INLINE T digamma(T value) {
  const double x = value;
  const double z = fabs(x);
  const double r = 1 / (z + 10);
  const double series = r * (0.5 + r * polynomial(r * r, 1. / 12, -1. / 120, 1. / 252, -1. / 240,
                                                  1. / 132, -691. / 32760, 1. / 12, -3617. / 8160));
  // This sums 1/(z + 1) + ... + 1/(z + 9), paired off from both ends.
  const double near = detail::held(z, detail::kHuge);
  const double t = near * (near + 10);
  const double left = (t + 9) * (t + 16);
  const double right = (t + 21) * (t + 24);
  const double pairs = ((2 * t + 25) * right + (2 * t + 45) * left) / (left * right);
  const double of_next = log(z + 10) - series - ((2 * near + 10) * pairs + 1 / (near + 5));
  // A negative x needs pi cot(pi z). The cosine is computed as the sine of the complement.
  const double offset = z - rint(z);
  const double above =
      select(x < 0, std::numbers::pi * detail::sine<double>(0.5 - fabs(offset)), -1);
  const double result = of_next + above / select(x < 0, detail::sine<double>(offset), x);
  return static_cast<T>(select(detail::is_negative_integer(x), kNan, result));
}

}  // namespace opbench::ops::math
