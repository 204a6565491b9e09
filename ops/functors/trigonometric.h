#pragma once

#include "opbench/ops/functors/info.h"
#include "opbench/ops/functors/math.h"

namespace opbench::ops {

// Returns 1 - x^2, without cancellation near 1.
OPBENCH_INLINE auto one_minus_square(auto x) { return (1 - x) * (1 + x); }

// Returns the root of `square`, which is near x^2. A large x may overflow it, and gives |x|.
template <class T>
OPBENCH_INLINE T root_near(T square, T x) {
  return math::select(math::fabs(x) > T(0x1p30), math::fabs(x), math::sqrt(square));
}

struct Sin {
  static constexpr Info info{.name = "sin",
                             .max_ulp = 4,
                             .gradient_ulp = 8,
                             .sparsity = Sparsity::kKeepsZeros,
                             .is_costly = true};
  static constexpr bool kCallsLibm = true;
  OPBENCH_INLINE static auto forward(auto x) { return math::sin(x); }
  OPBENCH_INLINE static auto gradient(auto x) { return math::cos(x); }
};

struct Cos {
  static constexpr Info info{.name = "cos", .max_ulp = 4, .gradient_ulp = 8, .is_costly = true};
  static constexpr bool kCallsLibm = true;
  OPBENCH_INLINE static auto forward(auto x) { return math::cos(x); }
  OPBENCH_INLINE static auto gradient(auto x) { return -math::sin(x); }
};

struct Tan {
  static constexpr Info info{.name = "tan",
                             .domain = {-1.5, 1.5},
                             .takes = Takes::kOutput,
                             .max_ulp = 4,
                             .gradient_ulp = 3,
                             .sparsity = Sparsity::kKeepsZeros,
                             .is_costly = true};
  static constexpr bool kCallsLibm = true;
  OPBENCH_INLINE static auto forward(auto x) { return math::tan(x); }
  OPBENCH_INLINE static auto gradient(auto y) { return 1 + y * y; }
};

struct Arcsin {
  static constexpr Info info{.name = "arcsin",
                             .domain = kInsideUnit,
                             .max_ulp = 4,
                             .gradient_ulp = 5,
                             .sparsity = Sparsity::kKeepsZeros,
                             .is_costly = true};
  static constexpr bool kCallsLibm = true;
  OPBENCH_INLINE static auto forward(auto x) { return math::asin(x); }
  OPBENCH_INLINE static auto gradient(auto x) { return 1 / math::sqrt(one_minus_square(x)); }
};

struct Arccos {
  static constexpr Info info{
      .name = "arccos", .domain = kInsideUnit, .max_ulp = 4, .gradient_ulp = 5, .is_costly = true};
  static constexpr bool kCallsLibm = true;
  OPBENCH_INLINE static auto forward(auto x) { return math::acos(x); }
  OPBENCH_INLINE static auto gradient(auto x) { return -Arcsin::gradient(x); }
};

struct Arctan {
  static constexpr Info info{.name = "arctan",
                             .max_ulp = 4,
                             .gradient_ulp = 4,
                             .sparsity = Sparsity::kKeepsZeros,
                             .is_costly = true};
  static constexpr bool kCallsLibm = true;
  OPBENCH_INLINE static auto forward(auto x) { return math::atan(x); }
  OPBENCH_INLINE static auto gradient(auto x) { return 1 / (1 + x * x); }
};

struct Sinh {
  static constexpr Info info{.name = "sinh",
                             .max_ulp = 4,
                             .gradient_ulp = 8,
                             .sparsity = Sparsity::kKeepsZeros,
                             .is_costly = true};
  static constexpr bool kCallsLibm = true;
  OPBENCH_INLINE static auto forward(auto x) { return math::sinh(x); }
  OPBENCH_INLINE static auto gradient(auto x) { return math::cosh(x); }
};

struct Cosh {
  static constexpr Info info{.name = "cosh", .max_ulp = 4, .gradient_ulp = 8, .is_costly = true};
  static constexpr bool kCallsLibm = true;
  OPBENCH_INLINE static auto forward(auto x) { return math::cosh(x); }
  OPBENCH_INLINE static auto gradient(auto x) { return math::sinh(x); }
};

struct Tanh {
  static constexpr Info info{.name = "tanh",
                             .takes = Takes::kOutput,
                             .range = kInsideUnit,
                             .max_ulp = 4,
                             .gradient_ulp = 4,
                             .sparsity = Sparsity::kKeepsZeros,
                             .is_costly = true};
  OPBENCH_INLINE static auto forward(auto x) { return math::tanh(x); }
  OPBENCH_INLINE static auto gradient(auto y) { return one_minus_square(y); }

  struct ForBFloat16 {
    static constexpr Info info{.name = "tanh", .max_ulp = 1};
    OPBENCH_INLINE static float forward(float x) { return math::tanh_of_bfloat16(x); }
  };
};

struct Arcsinh {
  static constexpr Info info{.name = "arcsinh",
                             .max_ulp = 4,
                             .gradient_ulp = 4,
                             .sparsity = Sparsity::kKeepsZeros,
                             .is_costly = true};
  OPBENCH_INLINE static auto forward(auto x) { return math::asinh(x); }
  OPBENCH_INLINE static auto gradient(auto x) { return 1 / root_near(x * x + 1, x); }
};

struct Arccosh {
  static constexpr Info info{
      .name = "arccosh", .domain = {1.125, 8}, .max_ulp = 4, .gradient_ulp = 5, .is_costly = true};
  OPBENCH_INLINE static auto forward(auto x) { return math::acosh(x); }
  OPBENCH_INLINE static auto gradient(auto x) {
    return 1 / root_near((math::fabs(x) - 1) * (math::fabs(x) + 1), x);
  }
};

struct Arctanh {
  static constexpr Info info{.name = "arctanh",
                             .domain = kInsideUnit,
                             .max_ulp = 4,
                             .gradient_ulp = 5,
                             .sparsity = Sparsity::kKeepsZeros,
                             .is_costly = true};
  OPBENCH_INLINE static auto forward(auto x) { return math::atanh(x); }
  OPBENCH_INLINE static auto gradient(auto x) { return 1 / one_minus_square(x); }
};

using TrigonometricFunctors =
    List<Sin, Cos, Tan, Arcsin, Arccos, Arctan, Sinh, Cosh, Tanh, Arcsinh, Arccosh, Arctanh>;

}  // namespace opbench::ops
