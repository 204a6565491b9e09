#pragma once

#include <numbers>

#include "opbench/ops/functors/exp.h"
#include "opbench/ops/functors/info.h"
#include "opbench/ops/functors/math.h"

namespace opbench::ops {

struct Sigmoid {
  static constexpr Info info{.name = "sigmoid",
                             .takes = Takes::kOutput,
                             .range = Domain{0.01, 0.99},
                             .max_ulp = 4,
                             .gradient_ulp = 3,
                             .is_costly = true};
  // This form underflows gradually through the denormals, as it should.
  template <class T>
  OPBENCH_INLINE static T forward(T x) {
    const T e = math::decay(x);
    return math::select(x < 0, e, 1) / (1 + e);
  }
  OPBENCH_INLINE static auto gradient(auto y) { return y * (1 - y); }
};

struct Softrelu {
  static constexpr Info info{.name = "softrelu",
                             .takes = Takes::kOutput,
                             .range = kPositive,
                             .max_ulp = 4,
                             .gradient_ulp = 6,
                             .is_costly = true};
  OPBENCH_INLINE static auto forward(auto x) {
    return math::select(x < 0, decltype(x)(0), x) + math::plain_log1p(math::decay(x));
  }
  OPBENCH_INLINE static auto gradient(auto y) { return -math::expm1(-y); }
};

struct Exp {
  static constexpr Info info{
      .name = "exp", .takes = Takes::kOutput, .range = kPositive, .max_ulp = 4, .is_costly = true};
  OPBENCH_INLINE static auto forward(auto x) { return math::exp(x); }
  OPBENCH_INLINE static auto gradient(auto y) { return y; }
};

struct Expm1 {
  static constexpr Info info{.name = "expm1",
                             .max_ulp = 4,
                             .gradient_ulp = 6,
                             .sparsity = Sparsity::kKeepsZeros,
                             .is_costly = true};
  OPBENCH_INLINE static auto forward(auto x) { return math::expm1(x); }
  OPBENCH_INLINE static auto gradient(auto x) { return math::exp(x); }
};

struct Log {
  static constexpr Info info{
      .name = "log", .domain = kPositive, .max_ulp = 4, .gradient_ulp = 2, .is_costly = true};
  static constexpr bool kCallsLibm = true;
  OPBENCH_INLINE static auto forward(auto x) { return math::log(x); }
  OPBENCH_INLINE static auto gradient(auto x) { return 1 / x; }
};

struct Log2 {
  static constexpr Info info{
      .name = "log2", .domain = kPositive, .max_ulp = 4, .gradient_ulp = 3, .is_costly = true};
  static constexpr bool kCallsLibm = true;
  OPBENCH_INLINE static auto forward(auto x) { return math::log2(x); }
  template <class T>
  OPBENCH_INLINE static T gradient(T x) {
    return T(std::numbers::log2e) / x;
  }
};

struct Log10 {
  static constexpr Info info{
      .name = "log10", .domain = kPositive, .max_ulp = 4, .gradient_ulp = 3, .is_costly = true};
  static constexpr bool kCallsLibm = true;
  OPBENCH_INLINE static auto forward(auto x) { return math::log10(x); }
  template <class T>
  OPBENCH_INLINE static T gradient(T x) {
    return T(std::numbers::log10e) / x;
  }
};

struct Log1p {
  static constexpr Info info{.name = "log1p",
                             .domain = kPositive,
                             .max_ulp = 4,
                             .gradient_ulp = 3,
                             .sparsity = Sparsity::kKeepsZeros,
                             .is_costly = true};
  OPBENCH_INLINE static auto forward(auto x) { return math::log1p(x); }
  OPBENCH_INLINE static auto gradient(auto x) { return 1 / (1 + x); }
};

using ExponentialFunctors = List<Sigmoid, Softrelu, Exp, Expm1, Log, Log2, Log10, Log1p>;

}  // namespace opbench::ops
