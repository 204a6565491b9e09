#pragma once

#include "opbench/ops/functors/scalar.h"

// These functors raise to a scalar power, quickly for common exponents, and fuse it with a product.
namespace opbench::ops {

// These are the exponents that have a quick formula, each doubled.
using QuickExponents = std::integer_sequence<int, 4, 6, 2, 1, -1, -2>;

// The quick formulas give pow()'s results for zeros, infinities and NaN.
struct QuickPower {
  template <class T>
  OPBENCH_INLINE static T raise(T x, T p) {
    if constexpr (math::Real<T>) {
      if (p == 2) return x * x;
      if (p == 3) return x * x * x;
      if (p == 1) return x;
      if (p == -1) return 1 / x;
      if (math::fabs(p) == T(0.5)) {
        const T root = math::select(x == -T(math::kInfinity), -x, math::sqrt(x) + 0);
        return p > 0 ? root : 1 / root;
      }
    }
    return math::power(x, p);
  }
};

// A vector loop would take every one of those branches, so on the CPU each has a loop of its own.
template <int Halves>
struct FixedPower {
  template <class T>
  OPBENCH_INLINE static T raise(T x, T /*p*/) {
    return QuickPower::raise(x, T(Halves) / 2);
  }
};

struct AnyPower {
  OPBENCH_INLINE static auto raise(auto x, auto p) { return math::power(x, p); }
};

template <class How>
struct PowerScalarBy : PowerScalar {
  static constexpr bool kCallsLibm = false;
  OPBENCH_INLINE static auto forward(auto x, auto p) { return How::raise(x, p); }
};

// Computes m x^p. The power rounds to the tensor's dtype, as it would between two operators. `Half`
// is that dtype if it is narrower than the arithmetic.
template <class How, class Half = void>
struct PowMulScalar {
  static constexpr Info info{.name = "pow_mul_scalar",
                             .domain = kPositive,
                             .takes = Takes::kNoBackward,
                             .integers = Integers::kForward,
                             .max_ulp = 4,  // This bounds the power's error.
                             .parameters = {{{"exponent", 2}, {"multiplier", 3}}},
                             .scalars = Scalars::kExponent,
                             .primitive = Primitive::kPower,
                             .is_costly = true};
  static constexpr bool kCallsLibm = std::is_same_v<How, AnyPower>;

  OPBENCH_INLINE static auto forward(auto x, auto p, auto m) {
    if constexpr (std::is_void_v<Half>) {
      return How::raise(x, p) * m;
    } else {
      return static_cast<float>(Half(How::raise(x, p))) * m;
    }
  }
};

}  // namespace opbench::ops
