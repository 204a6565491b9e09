#pragma once

#include "opbench/ops/functors/info.h"
#include "opbench/ops/functors/math.h"

namespace opbench::ops {

struct Relu {
  static constexpr Info info{
      .name = "relu", .takes = Takes::kOutput, .integers = Integers::kAlways};
  template <class T>
  OPBENCH_INLINE static T forward(T x) {
    return x <= 0 ? T(0) : x;
  }
  template <class T>
  OPBENCH_INLINE static T gradient(T y) {
    return math::indicator<T>(y > 0);
  }
};

struct Sigmoid {
  static constexpr Info info{.name = "sigmoid",
                             .takes = Takes::kOutput,
                             .range = Domain{0.01, 0.99},
                             .max_ulp = 4,
                             .gradient_ulp = 3};
  // e^-|x| cannot overflow, so the result fades through the denormals as it should.
  template <class T>
  OPBENCH_INLINE static T forward(T x) {
    const T e = math::exp(-math::fabs(x));
    return math::select(x < 0, e, 1) / (1 + e);
  }
  OPBENCH_INLINE static auto gradient(auto y) { return y * (1 - y); }
};

struct Sqrt {
  static constexpr Info info{.name = "sqrt",
                             .aliases = "square_root",
                             .domain = kPositive,
                             .takes = Takes::kOutput,
                             .gradient_ulp = 2};
  OPBENCH_INLINE static auto forward(auto x) { return math::sqrt(x); }
  template <class T>
  OPBENCH_INLINE static T gradient(T y) {
    return T(0.5) / y;
  }
};

using UnaryFunctors = List<Relu, Sigmoid, Sqrt>;

}  // namespace opbench::ops
