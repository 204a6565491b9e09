#pragma once

#include <numbers>

#include "opbench/ops/functors/info.h"
#include "opbench/ops/functors/math.h"

namespace opbench::ops {

struct Identity {
  static constexpr Info info{.name = "identity",
                             .takes = Takes::kNothing,
                             .integers = Integers::kAlways,
                             .passed_gradients = 1,
                             .sparsity = Sparsity::kKeepsZeros};
  OPBENCH_INLINE static auto forward(auto x) { return x; }
  OPBENCH_INLINE static int on_bits(int bits) { return bits; }
  OPBENCH_INLINE static auto backward(auto g) { return g; }
};

struct Negative {
  static constexpr Info info{.name = "negative",
                             .aliases = "negation",
                             .takes = Takes::kNothing,
                             .integers = Integers::kAlways,
                             .sparsity = Sparsity::kKeepsZeros};
  OPBENCH_INLINE static auto forward(auto x) { return -x; }
  OPBENCH_INLINE static int on_bits(int bits) { return bits ^ 0x8000; }
  OPBENCH_INLINE static auto backward(auto g) { return -g; }
};

struct Abs {
  static constexpr Info info{
      .name = "abs", .integers = Integers::kAlways, .sparsity = Sparsity::kKeepsZeros};
  template <class T>
  OPBENCH_INLINE static T forward(T x) {
    if constexpr (math::Real<T>) {
      return math::fabs(x);
    } else if constexpr (sizeof(T) == 1) {
      return std::abs(int{x.value});
    } else {
      const auto sign = x.value >> (8 * sizeof(T) - 1);
      return T(x.value ^ sign) - sign;
    }
  }
  OPBENCH_INLINE static int on_bits(int bits) { return bits & 0x7fff; }
  OPBENCH_INLINE static auto gradient(auto x) { return math::sign(x); }
};

struct Sign {
  static constexpr Info info{.name = "sign",
                             .takes = Takes::kNothing,
                             .integers = Integers::kAlways,
                             .sparsity = Sparsity::kKeepsZeros};
  OPBENCH_INLINE static auto forward(auto x) { return math::sign(x); }
  OPBENCH_INLINE static auto backward(auto g) { return g * 0; }
};

struct Relu {
  static constexpr Info info{.name = "relu",
                             .takes = Takes::kOutput,
                             .integers = Integers::kAlways,
                             .sparsity = Sparsity::kKeepsZeros};
  template <class T>
  OPBENCH_INLINE static T forward(T x) {
    return x <= 0 ? T(0) : x;
  }
  template <class T>
  OPBENCH_INLINE static T gradient(T y) {
    return math::indicator<T>(y > 0);
  }
};

struct Reciprocal {
  static constexpr Info info{
      .name = "reciprocal", .domain = kPositive, .integers = Integers::kForward, .gradient_ulp = 4};
  OPBENCH_INLINE static auto forward(auto x) { return 1 / x; }
  OPBENCH_INLINE static auto gradient(auto x) { return -(1 / x) * (1 / x); }
};

struct Square {
  static constexpr Info info{.name = "square",
                             .integers = Integers::kAlways,
                             .gradient_ulp = 1,
                             .sparsity = Sparsity::kKeepsZeros};
  OPBENCH_INLINE static auto forward(auto x) { return x * x; }
  OPBENCH_INLINE static auto gradient(auto x) { return 2 * x; }
};

struct Sqrt {
  static constexpr Info info{.name = "sqrt",
                             .aliases = "square_root",
                             .domain = kPositive,
                             .takes = Takes::kOutput,
                             .gradient_ulp = 2,
                             .sparsity = Sparsity::kKeepsZeros};
  OPBENCH_INLINE static auto forward(auto x) { return math::sqrt(x); }
  template <class T>
  OPBENCH_INLINE static T gradient(T y) {
    return T(0.5) / y;
  }
};

struct RsqrtLoops;

struct Rsqrt {
  using OwnLoops = RsqrtLoops;
  static constexpr Info info{.name = "rsqrt", .domain = kPositive, .max_ulp = 2, .gradient_ulp = 4};
  OPBENCH_INLINE static auto forward(auto x) { return 1 / math::sqrt(x); }
  template <class T>
  OPBENCH_INLINE static T gradient(T x) {
    return T(-0.5) / (x * math::sqrt(x));
  }
};

struct Cbrt {
  static constexpr Info info{.name = "cbrt",
                             .aliases = "cube_root",
                             .takes = Takes::kOutput,
                             .range = kPositive,
                             .max_ulp = 4,
                             .gradient_ulp = 4,
                             .sparsity = Sparsity::kKeepsZeros,
                             .is_costly = true};
  static constexpr bool kCallsLibm = true;
  OPBENCH_INLINE static auto forward(auto x) { return math::cbrt(x); }
  OPBENCH_INLINE static auto gradient(auto y) { return 1 / (3 * y * y); }
};

struct Rcbrt {
  static constexpr Info info{
      .name = "rcbrt", .domain = kPositive, .max_ulp = 4, .gradient_ulp = 8, .is_costly = true};
  static constexpr bool kCallsLibm = true;
  // One Newton step takes out the cube root's error. At zero and infinity it has no answer.
  OPBENCH_INLINE static auto forward(auto x) {
    const auto rough = 1 / math::cbrt(x);
    const auto refined = rough + rough * ((1 - x * rough * rough * rough) * decltype(x)(1.0 / 3));
    return math::select(refined == refined, refined, rough);
  }
  OPBENCH_INLINE static auto gradient(auto x) { return -1 / (3 * x * math::cbrt(x)); }
};

struct Degrees {
  static constexpr Info info{.name = "degrees",
                             .takes = Takes::kNothing,
                             .max_ulp = 2,
                             .gradient_ulp = 2,
                             .sparsity = Sparsity::kKeepsZeros};
  template <class T>
  OPBENCH_INLINE static T forward(T x) {
    return x * T(180 / std::numbers::pi);
  }
  OPBENCH_INLINE static auto backward(auto g) { return forward(g); }
};

struct Radians {
  static constexpr Info info{.name = "radians",
                             .takes = Takes::kNothing,
                             .max_ulp = 2,
                             .gradient_ulp = 2,
                             .sparsity = Sparsity::kKeepsZeros};
  template <class T>
  OPBENCH_INLINE static T forward(T x) {
    return x * T(std::numbers::pi / 180);
  }
  OPBENCH_INLINE static auto backward(auto g) { return forward(g); }
};

// Integers stay as they are.
template <class F>
struct Rounding {
  template <class T>
  OPBENCH_INLINE static T forward(T x) {
    if constexpr (math::Real<T>) {
      return F::round(x);
    } else {
      return x;
    }
  }
};

struct Floor : Rounding<Floor> {
  static constexpr Info info{.name = "floor",
                             .takes = Takes::kNoBackward,
                             .integers = Integers::kForward,
                             .sparsity = Sparsity::kKeepsZeros};
  OPBENCH_INLINE static auto round(auto x) { return math::floor(x); }
};

struct Ceil : Rounding<Ceil> {
  static constexpr Info info{.name = "ceil",
                             .takes = Takes::kNoBackward,
                             .integers = Integers::kForward,
                             .sparsity = Sparsity::kKeepsZeros};
  OPBENCH_INLINE static auto round(auto x) { return math::ceil(x); }
};

struct Trunc : Rounding<Trunc> {
  static constexpr Info info{.name = "trunc",
                             .takes = Takes::kNoBackward,
                             .integers = Integers::kForward,
                             .sparsity = Sparsity::kKeepsZeros};
  OPBENCH_INLINE static auto round(auto x) { return math::trunc(x); }
};

struct Fix : Rounding<Fix> {
  static constexpr Info info{.name = "fix",
                             .takes = Takes::kNoBackward,
                             .integers = Integers::kForward,
                             .sparsity = Sparsity::kKeepsZeros};
  OPBENCH_INLINE static auto round(auto x) { return math::trunc(x); }
};

struct Rint : Rounding<Rint> {
  static constexpr Info info{.name = "rint",
                             .takes = Takes::kNoBackward,
                             .integers = Integers::kForward,
                             .sparsity = Sparsity::kKeepsZeros};
  OPBENCH_INLINE static auto round(auto x) { return math::rint(x); }
};

struct Round : Rounding<Round> {
  static constexpr Info info{.name = "round",
                             .takes = Takes::kNoBackward,
                             .integers = Integers::kForward,
                             .sparsity = Sparsity::kKeepsZeros};
  template <class T>
  OPBENCH_INLINE static T round(T x) {
    // The nudge is just under a half, since a whole half would carry 0.49999997 up to 1.
    const T nudge = sizeof(T) == 4 ? T(0x1.fffffep-2) : T(0x1.fffffffffffffp-2);
    return math::trunc(x + math::copysign(nudge, x));
  }
};

using AlgebraicFunctors = List<Identity, Negative, Abs, Sign, Relu, Reciprocal, Square, Sqrt, Rsqrt,
                               Cbrt, Rcbrt, Degrees, Radians, Floor, Ceil, Trunc, Fix, Rint, Round>;

}  // namespace opbench::ops
