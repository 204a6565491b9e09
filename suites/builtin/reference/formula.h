#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <type_traits>

#include <opbench/exact.h>

namespace opbench::builtin {

using Whole = __int128_t;

// Where a formula is evaluated.
struct Point {
  Exact a = 0;
  Exact b = 0;
  Exact g = 1;  // The incoming gradient.
  ops::DType working = ops::DType::kFloat64;
};

// A mathematical function of up to two numbers.
struct Formula {
  Exact (*real)(const Point&) = nullptr;
  // Where the result is an integer by nature: the function on integers, before it wraps.
  std::optional<Whole> (*whole)(Whole a, Whole b) = nullptr;
  // Where the error bound is absolute: the magnitude below which a ULP no longer shrinks.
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

// An operator of one or two numbers. The factors are those of its backward pass, as functions of
// the values that it takes.
struct Rule {
  Formula forward;
  Formula first_factor = {};
  Formula second_factor = {};
  // Whether the steps on the way to a factor stay in range. Elsewhere nothing is promised.
  bool (*backward_domain)(const Point&) = nullptr;
};

using Rules = std::map<std::string_view, Rule>;

const Rules& unary_rules();
const Rules& binary_rules();
// Of x and the scalar, for those operators that do not follow from a binary one.
const Rules& scalar_rules();

}  // namespace opbench::builtin
