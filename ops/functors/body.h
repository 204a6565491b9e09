#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "opbench/ops/functors/info.h"
#include "opbench/ops/portable.h"
#include "opbench/ops/threshold.h"
#include "opbench/ops/wrapping.h"

// A body is one pass of a functor in the form that every back end's loop takes: counts of inputs,
// scalars and outputs, and `apply(inputs..., scalars...)`, which returns a number or a Pair.
//
// A functor has `info` and `forward(inputs..., scalars...)`. For a backward pass it adds either
// `gradient(taken, scalars...)`, the factor on the incoming gradient, or
// `backward(g, taken..., scalars...)`, the finished result. One without inputs has just `kValue`.
//
// Where no quick code is right for all inputs, a functor may add `is_rare` and `rare`, which take
// what `forward` does. `rare` is right for all, and gives forward's bits wherever that is right.
// One that touches only the sign may add `on_bits`, its forward pass on a 16-bit float's bits.
// One may nest a functor `ForBFloat16`, a quicker forward pass that the CPU uses for that dtype.
// One may name `OwnLoops`, whose `put_into` replaces loops of its forward pass on the CPU.
// One that calls the C library may set `kCallsLibm`, if it also takes the vectors of vector.h.
namespace opbench::ops {

inline constexpr std::size_t kMaxInputs = 3;
inline constexpr std::size_t kMaxOutputs = 2;

template <class F, std::size_t Inputs, std::size_t Outputs = 1>
struct Forward {
  static constexpr std::size_t kInputs = Inputs;
  static constexpr std::size_t kOutputs = Outputs;
  static constexpr std::size_t kScalars = F::info.parameter_count();
  static constexpr bool kTakesIntegers = F::info.integers != Integers::kNever;
  static constexpr bool kIsCheap = !F::info.is_costly;
  static constexpr bool kCompares = F::info.scalars == Scalars::kCompared;
  static constexpr bool kCallsLibm = requires { requires F::kCallsLibm; };
  static constexpr std::array<Domain, kMaxInputs> kDomains{
      F::info.domain, F::info.second_domain.value_or(F::info.domain), F::info.domain};

  template <class T, class... Numbers>
  OPBENCH_INLINE static auto apply(Numbers... numbers) {
    if constexpr (sizeof...(Numbers) == 0) {
      return T(F::kValue);
    } else {
      return F::forward(numbers...);
    }
  }

  template <class T>
  static constexpr bool kHasRare = requires(T x) {
    F::is_rare(x);
  }
  || requires(T x) { F::is_rare(x, x); };
  OPBENCH_INLINE static bool is_rare(auto... numbers) { return F::is_rare(numbers...); }
  OPBENCH_INLINE static auto rare(auto... numbers) { return F::rare(numbers...); }

  OPBENCH_INLINE static int on_bits(std::uint16_t bits) requires requires { F::on_bits(bits); }
  { return F::on_bits(bits); }
};

template <class F, class... Numbers>
concept HasBackward = requires(Numbers... numbers) {
  F::backward(numbers...);
};

// `Arity` is the number of inputs of the forward pass.
template <class F, std::size_t Arity>
struct Backward {
  static constexpr std::size_t kInputs = F::info.takes == Takes::kNothing ? 1 : 1 + Arity;
  static constexpr std::size_t kOutputs = Arity;
  static constexpr std::size_t kScalars = F::info.parameter_count();
  static constexpr bool kTakesIntegers = F::info.integers == Integers::kAlways;
  static constexpr bool kIsCheap = !F::info.is_costly;
  static constexpr bool kCompares = F::info.scalars == Scalars::kCompared;
  // A gradient that is made from the output has no call left to make.
  static constexpr bool kCallsLibm = F::info.takes != Takes::kOutput && requires {
    requires F::kCallsLibm;
  };
  static constexpr std::array<Domain, kMaxInputs> kDomains{
      Domain{-4, 4}, F::info.range.value_or(F::info.domain),
      F::info.second_domain.value_or(F::info.domain)};

  template <class T, class... Numbers>
  OPBENCH_INLINE static auto apply(T g, Numbers... numbers) {
    if constexpr (HasBackward<F, T, Numbers...>) {
      return F::backward(g, numbers...);
    } else {
      return g * F::gradient(numbers...);
    }
  }
};

// A body computes in this type on elements that are stored as T.
template <class Body, class T>
using ComputeOf = std::conditional_t<Body::kTakesIntegers, NativeOf<T>, RealOf<T>>;

// This binds a body to its scalars, which leaves a function of elements stored as T. A scalar that
// is compared with integers is a Threshold, and takes two places.
template <class Body, class T>
struct WithScalars {
  T scalars[kMaxScalars];  // NOLINT(modernize-avoid-c-arrays): std::array is not device code.

  template <class... Elements>
  OPBENCH_INLINE auto operator()(Elements... elements) const {
    const auto result = apply(std::make_index_sequence<Body::kScalars>(), elements...);
    if constexpr (Body::kOutputs == 2) {
      return Pair<T>{unwrap(result.first), unwrap(result.second)};
    } else {
      return unwrap(result);
    }
  }

  static constexpr bool kHasRare = requires {
    requires Body::template kHasRare<decltype(wrap(T{}))>;
  };
  // A brief body has so few instructions that the loop's own overhead matters.
  static constexpr bool kIsBrief =
      Body::kIsCheap && Body::kOutputs == 1 && std::is_floating_point_v<T> && !kHasRare;
  // A tensor of bytes has so few blocks that a call for its ragged end would cost as much as they
  // do.
  static constexpr bool kOverlaps = Body::kIsCheap && Body::kOutputs == 1 && sizeof(T) == 1;
  OPBENCH_INLINE bool is_rare(auto... elements) const {
    if constexpr (Body::kScalars == 0) {
      return Body::is_rare(wrap(elements)...);
    } else {
      return Body::is_rare(wrap(elements)..., scalar(0));
    }
  }
  OPBENCH_INLINE T rare(auto... elements) const {
    if constexpr (Body::kScalars == 0) {
      return unwrap(Body::rare(wrap(elements)...));
    } else {
      return unwrap(Body::rare(wrap(elements)..., scalar(0)));
    }
  }

  template <std::size_t... S, class... Elements>
  OPBENCH_INLINE auto apply(std::index_sequence<S...> /*scalars*/, Elements... elements) const {
    return Body::template apply<decltype(wrap(T{}))>(wrap(elements)..., scalar(S)...);
  }

  OPBENCH_INLINE auto scalar(std::size_t k) const {
    if constexpr (std::is_integral_v<T> && requires { requires Body::kCompares; }) {
      return Threshold<T>{scalars[2 * k], scalars[2 * k + 1]};
    } else {
      return wrap(scalars[k]);
    }
  }
};

template <class F>
concept Differentiable = F::info.takes != Takes::kNoBackward;

}  // namespace opbench::ops
