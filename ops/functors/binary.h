#pragma once

#include "opbench/ops/functors/info.h"
#include "opbench/ops/functors/math.h"
#include "opbench/ops/functors/power.h"
#include "opbench/ops/functors/remainder.h"

namespace opbench::ops {

struct Add {
  static constexpr Info info{.name = "add",
                             .aliases = "elemwise_add _add _plus _Plus _grad_add",
                             .takes = Takes::kNothing,
                             .integers = Integers::kAlways,
                             .passed_gradients = 2,
                             .sparsity = Sparsity::kSum,
                             .primitive = Primitive::kSum};
  OPBENCH_INLINE static auto forward(auto a, auto b) { return a + b; }
  template <class T>
  OPBENCH_INLINE static Pair<T> backward(T g) {
    return {g, g};
  }
};

struct Sub {
  static constexpr Info info{.name = "sub",
                             .aliases = "elemwise_sub _sub _minus _Minus",
                             .takes = Takes::kNothing,
                             .integers = Integers::kAlways,
                             .passed_gradients = 1,
                             .sparsity = Sparsity::kSum};
  OPBENCH_INLINE static auto forward(auto a, auto b) { return a - b; }
  template <class T>
  OPBENCH_INLINE static Pair<T> backward(T g) {
    return {g, -g};
  }
};

struct Mul {
  static constexpr Info info{.name = "mul",
                             .aliases = "elemwise_mul _mul _Mul",
                             .integers = Integers::kAlways,
                             .sparsity = Sparsity::kProduct};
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
  OPBENCH_INLINE static auto forward(auto a, auto b) { return math::quick_quotient(a, b); }
  OPBENCH_INLINE static bool is_rare(math::Int64 a, math::Int64 b) {
    return !math::are_small(a, b);
  }
  OPBENCH_INLINE static auto rare(auto a, auto b) { return a / b; }
  template <class T>
  OPBENCH_INLINE static Pair<T> backward(T g, T a, T b) {
    const T da = g / b;
    return {da, -da * (a / b)};
  }
};

struct Mod {
  static constexpr Info info{.name = "mod",
                             .aliases = "elemwise_mod _mod _Mod",
                             .second_domain = kPositive,
                             .integers = Integers::kAlways,
                             .max_ulp = 1};
  OPBENCH_INLINE static auto forward(auto a, auto b) {
    return math::with_sign_of(b, math::remainder(a, b));
  }
  template <class T>
  OPBENCH_INLINE static auto forward(Wrapping<T> a, Wrapping<T> b) {
    return math::quick_modulo(a, b);
  }
  template <class T>
  OPBENCH_INLINE static Pair<T> backward(T g, T a, T b) {
    return {g, g * -math::floor_quotient(a, b)};
  }
  OPBENCH_INLINE static bool is_rare(math::Real auto a, math::Real auto b) {
    return !math::has_quick_remainder(a, b);
  }
  OPBENCH_INLINE static auto rare(auto a, auto b) { return math::with_sign_of(b, std::fmod(a, b)); }
  OPBENCH_INLINE static bool is_rare(math::Int64 a, math::Int64 b) { return Div::is_rare(a, b); }
  OPBENCH_INLINE static auto rare(math::Int64 a, math::Int64 b) {
    return math::with_sign_of(b, math::remainder(a, b));
  }
};

struct Power {
  static constexpr Info info{.name = "power",
                             .aliases = "_power _Power",
                             .domain = kPositive,
                             .second_domain = Domain{0.25, 3},
                             .integers = Integers::kAlways,
                             .max_ulp = 4,
                             .gradient_ulp = 12,
                             .is_costly = true};
  static constexpr bool kCallsLibm = true;
  OPBENCH_INLINE static auto forward(auto a, auto b) { return math::quick_power(a, b); }
  OPBENCH_INLINE static bool is_rare(math::WideInteger auto /*a*/, auto b) {
    return !math::has_quick_power(b);
  }
  OPBENCH_INLINE static auto rare(auto a, auto b) { return math::power(a, b); }
  template <class T>
  OPBENCH_INLINE static Pair<T> backward(T g, T a, T b) {
    return {math::power_by_base(g, a, b), math::power_by_exponent(g, a, b)};
  }
};

struct Maximum {
  static constexpr Info info{
      .name = "maximum", .aliases = "_maximum _Maximum", .integers = Integers::kAlways};
  OPBENCH_INLINE static auto forward(auto a, auto b) {
    // This form takes one instruction, and one more to pass on the NaN that it misses.
    const auto larger = b > a ? b : a;
    return b != b ? b : larger;
  }
  template <class T>
  OPBENCH_INLINE static Pair<T> backward(T g, T a, auto b) {
    return {g * math::indicator<T>(a >= b), g * math::indicator<T>(a < b)};
  }
};

struct Minimum {
  static constexpr Info info{
      .name = "minimum", .aliases = "_minimum _Minimum", .integers = Integers::kAlways};
  OPBENCH_INLINE static auto forward(auto a, auto b) {
    const auto smaller = b < a ? b : a;
    return b != b ? b : smaller;
  }
  template <class T>
  OPBENCH_INLINE static Pair<T> backward(T g, T a, auto b) {
    return {g * math::indicator<T>(a <= b), g * math::indicator<T>(a > b)};
  }
};

struct Hypot {
  static constexpr Info info{.name = "hypot",
                             .aliases = "_hypot _Hypot",
                             .max_ulp = 4,
                             .gradient_ulp = 6,
                             .is_costly = true};
  static constexpr bool kCallsLibm = true;
  OPBENCH_INLINE static auto forward(auto a, auto b) { return math::hypot(a, b); }
  template <class T>
  OPBENCH_INLINE static Pair<T> backward(T g, T a, T b) {
    const T y = math::hypot(a, b);
    const T length = math::select(y == 0, T(1), y);
    return {g * (a / length), g * (b / length)};
  }
};

struct Equal {
  static constexpr Info info{.name = "equal",
                             .aliases = "_equal",
                             .takes = Takes::kNoBackward,
                             .integers = Integers::kForward};
  template <class T>
  OPBENCH_INLINE static T forward(T a, auto b) {
    return math::indicator<T>(a == b);
  }
};

struct NotEqual {
  static constexpr Info info{.name = "not_equal",
                             .aliases = "_not_equal",
                             .takes = Takes::kNoBackward,
                             .integers = Integers::kForward};
  template <class T>
  OPBENCH_INLINE static T forward(T a, auto b) {
    return math::indicator<T>(a != b);
  }
};

struct Less {
  static constexpr Info info{.name = "less",
                             .aliases = "_lesser",
                             .takes = Takes::kNoBackward,
                             .integers = Integers::kForward};
  template <class T>
  OPBENCH_INLINE static T forward(T a, auto b) {
    return math::indicator<T>(a < b);
  }
};

struct LessEqual {
  static constexpr Info info{.name = "less_equal",
                             .aliases = "_lesser_equal",
                             .takes = Takes::kNoBackward,
                             .integers = Integers::kForward};
  template <class T>
  OPBENCH_INLINE static T forward(T a, auto b) {
    return math::indicator<T>(a <= b);
  }
};

struct Greater {
  static constexpr Info info{.name = "greater",
                             .aliases = "_greater",
                             .takes = Takes::kNoBackward,
                             .integers = Integers::kForward};
  template <class T>
  OPBENCH_INLINE static T forward(T a, auto b) {
    return math::indicator<T>(a > b);
  }
};

struct GreaterEqual {
  static constexpr Info info{.name = "greater_equal",
                             .aliases = "_greater_equal",
                             .takes = Takes::kNoBackward,
                             .integers = Integers::kForward};
  template <class T>
  OPBENCH_INLINE static T forward(T a, auto b) {
    return math::indicator<T>(a >= b);
  }
};

using BinaryFunctors = List<Add, Sub, Mul, Div, Mod, Power, Maximum, Minimum, Hypot, Equal,
                            NotEqual, Less, LessEqual, Greater, GreaterEqual>;

}  // namespace opbench::ops
