#pragma once

#include <map>
#include <string_view>
#include <type_traits>

#include <opbench/exact.h>

namespace opbench::builtin {

using Whole = __int128_t;

// A mathematical function of up to two numbers.
struct Formula {
  Exact (*real)(Exact a, Exact b) = nullptr;
  // Where the result is an integer by nature: the function on integers, before it wraps.
  Whole (*whole)(Whole a, Whole b) = nullptr;
};

template <class F, class Number>
Number call(Number a, Number b) {
  if constexpr (std::is_invocable_v<F, Number>) {
    return static_cast<Number>(F{}(a));
  } else {
    return static_cast<Number>(F{}(a, b));
  }
}

// From lambdas of one or two parameters.
template <class F>
constexpr Formula real(F /*function*/) {
  return {call<F, Exact>};
}

template <class F, class G = F>
constexpr Formula exact(F /*on_reals*/, G /*on_integers*/ = {}) {
  return {call<F, Exact>, call<G, Whole>};
}

// An operator of one or two numbers. The factors are those of its backward pass, as functions of
// the values that it takes.
struct Rule {
  Formula forward;
  Formula first_factor = {};
  Formula second_factor = {};
  // Its backward pass promises nothing if an operand is huge or tiny: a step on the way could
  // overflow though the result would not.
  bool moderate_only = false;
};

using Rules = std::map<std::string_view, Rule>;

const Rules& unary_rules();
const Rules& binary_rules();

}  // namespace opbench::builtin
