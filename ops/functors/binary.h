#pragma once

#include "opbench/ops/functors/info.h"
#include "opbench/ops/functors/math.h"

namespace opbench::ops {

struct Add {
  static constexpr Info info{.name = "add",
                             .aliases = "elemwise_add _add _plus _Plus _grad_add",
                             .takes = Takes::kNothing,
                             .integers = Integers::kAlways};
  OPBENCH_INLINE static auto forward(auto a, auto b) { return a + b; }
  template <class T>
  OPBENCH_INLINE static Pair<T> backward(T g) {
    return {g, g};
  }
};

struct Mul {
  static constexpr Info info{
      .name = "mul", .aliases = "elemwise_mul _mul _Mul", .integers = Integers::kAlways};
  OPBENCH_INLINE static auto forward(auto a, auto b) { return a * b; }
  template <class T>
  OPBENCH_INLINE static Pair<T> backward(T g, T a, T b) {
    return {g * b, g * a};
  }
};

struct Div {
  static constexpr Info info{.name = "div",
                             .aliases = "elemwise_div _div _Div",
                             .second_domain = kPositive,
                             .integers = Integers::kForward,
                             .gradient_ulp = 3};
  OPBENCH_INLINE static auto forward(auto a, auto b) { return a / b; }
  template <class T>
  OPBENCH_INLINE static Pair<T> backward(T g, T a, T b) {
    const T da = g / b;
    return {da, -da * (a / b)};
  }
};

using BinaryFunctors = List<Add, Mul, Div>;

}  // namespace opbench::ops
