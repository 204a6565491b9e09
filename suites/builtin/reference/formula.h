#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <type_traits>

#include <opbench/exact.h>

namespace opbench::builtin {

using Whole = __int128_t;

// A formula is evaluated at a point.
struct Point {
  Exact a = 0;
  Exact b = 0;
  Exact g = 1;  // This is the incoming gradient.
  ops::DType working = ops::DType::kFloat64;
};

// A formula is a mathematical function of up to two numbers.
struct Formula {
  Exact (*real)(const Point&) = nullptr;
  // If the result is an integer by nature, this computes it on integers, before it wraps.
  std::optional<Whole> (*whole)(Whole a, Whole b) = nullptr;
  // If the error bound is absolute, this gives the magnitude below which a ULP no longer shrinks.
  Exact (*scale)(const Point&) = nullptr;
};

template <class F, class Result, class Number>
Result call(Number a, Number b) {
  if constexpr (std::is_invocable_v<F, Number>) {
    return static_cast<Result>(F{}(a));
  } else {
    return static_cast<Result>(F{}(a, b));
  }
}

template <class F>
Exact call_at(const Point& point) {
  if constexpr (std::is_invocable_v<F, Exact> || std::is_invocable_v<F, Exact, Exact>) {
    return call<F, Exact>(point.a, point.b);
  } else {
    return F{}(point);
  }
}

// These take lambdas of a, of a and b, or of a Point.

template <class F>
constexpr Formula real(F /*function*/) {
  return {call_at<F>};
}

template <class F, class G = F>
constexpr Formula exact(F /*on_reals*/, G /*on_integers*/ = {}) {
  return {call_at<F>, call<G, std::optional<Whole>, Whole>};
}

template <class F, class G>
constexpr Formula absolute(F /*function*/, G /*scale*/) {
  return {call_at<F>, nullptr, call_at<G>};
}

// A rule describes an operator of one or two numbers. The factors are those of its backward pass,
// as functions of the values that it takes.
struct Rule {
  Formula forward;
  Formula first_factor = {};
  Formula second_factor = {};
  // Returns whether the steps on the way to a factor stay in range. Elsewhere nothing is promised.
  bool (*backward_domain)(const Point&) = nullptr;
};

using Rules = std::map<std::string_view, Rule>;

const Rules& unary_rules();
const Rules& binary_rules();
// These rules take x and the scalar. They cover the operators that follow from no binary one.
const Rules& scalar_rules();

inline constexpr Formula kOne = exact([](auto) { return 1; });

}  // namespace opbench::builtin
