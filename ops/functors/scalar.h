#pragma once

#include "opbench/ops/functors/binary.h"
#include "opbench/ops/threshold.h"

namespace opbench::ops {

// Adapts a binary operator's info to the form whose second operand is a scalar.
constexpr Info scalar_form(Info info, std::string_view name, std::string_view aliases,
                           Scalars scalars = Scalars::kConverted) {
  info.name = name;
  info.aliases = aliases;
  info.passed_gradients = info.passed_gradients > 0 ? 1 : 0;
  info.parameters[0] = {"scalar", 2};
  info.scalars = scalars;
  info.sparsity = Sparsity::kNone;
  info.primitive = Primitive::kNone;
  return info;
}

// Adapts a binary operator's info to the form whose first operand is a scalar.
constexpr Info reversed_form(const Info& binary, std::string_view name, std::string_view aliases) {
  Info info = scalar_form(binary, name, aliases);
  info.domain = binary.second_domain.value_or(binary.domain);
  info.passed_gradients = 0;
  return info;
}

template <class Trait>
constexpr Info with(Trait Info::*trait, Trait value, Info info) {
  info.*trait = value;
  return info;
}

constexpr Info shifting(const Info& info) { return with(&Info::sparsity, Sparsity::kShifts, info); }

// Its gradient is a multiple of the incoming one.
constexpr Info scaling(const Info& info) {
  return with(&Info::sparsity, Sparsity::kScales, with(&Info::takes, Takes::kNothing, info));
}

// Computes F(x, s).
template <class F>
struct ScalarSecond : F {
  OPBENCH_INLINE static auto backward(auto g, auto /*s*/) { return F::backward(g).first; }
  OPBENCH_INLINE static auto backward(auto g, auto x, auto s) { return F::backward(g, x, s).first; }
};

// Computes F(s, x).
template <class F>
struct ScalarFirst {
  OPBENCH_INLINE static auto forward(auto x, auto s) { return F::forward(s, x); }
  OPBENCH_INLINE static bool is_rare(auto x, auto s) requires requires { F::is_rare(s, x); }
  { return F::is_rare(s, x); }
  OPBENCH_INLINE static auto rare(auto x, auto s) { return F::rare(s, x); }
  OPBENCH_INLINE static auto backward(auto g, auto /*s*/) { return F::backward(g).second; }
  OPBENCH_INLINE static auto backward(auto g, auto x, auto s) {
    return F::backward(g, s, x).second;
  }
};

// Gives the larger or the smaller of x and s.
template <class F>
struct ScalarBound {
  OPBENCH_INLINE static auto forward(auto x, auto s) { return F::forward(x, s); }
  template <class T>
  OPBENCH_INLINE static Wrapping<T> forward(Wrapping<T> x, Threshold<T> s) {
    const T result = F::forward(x, Wrapping<T>(s.nearest)).value;
    return s.is_nan() ? T{0} : result;
  }
  OPBENCH_INLINE static auto backward(auto g, auto x, auto s) { return F::backward(g, x, s).first; }
};

struct AddScalar : ScalarSecond<Add> {
  static constexpr Info info =
      shifting(scalar_form(Add::info, "add_scalar", "_plus_scalar _PlusScalar"));
};

struct SubScalar : ScalarSecond<Sub> {
  static constexpr Info info =
      shifting(scalar_form(Sub::info, "sub_scalar", "_minus_scalar _MinusScalar"));
};

struct MulScalar : ScalarSecond<Mul> {
  static constexpr Info info =
      scaling(scalar_form(Mul::info, "mul_scalar", "_mul_scalar _MulScalar", Scalars::kKept));
  OPBENCH_INLINE static auto backward(auto g, auto s) { return g * s; }
};

struct DivScalar : ScalarSecond<Div> {
  static constexpr Info info =
      scaling(scalar_form(Div::info, "div_scalar", "_div_scalar _DivScalar"));
  OPBENCH_INLINE static auto backward(auto g, auto s) { return g / s; }
};

struct ModScalar : ScalarSecond<Mod> {
  static constexpr Info info = scalar_form(Mod::info, "mod_scalar", "_mod_scalar _ModScalar");
};

struct PowerScalar : ScalarSecond<Power> {
  static constexpr Info info = with(
      &Info::primitive, Primitive::kPower,
      scalar_form(Power::info, "power_scalar", "_power_scalar _PowerScalar", Scalars::kExponent));
  // Clang would not drop the calls that only the exponent's gradient needs.
  OPBENCH_INLINE static auto backward(auto g, auto x, auto s) {
    return math::power_by_base(g, x, s);
  }
};

struct MaximumScalar : ScalarBound<Maximum> {
  static constexpr Info info = scalar_form(Maximum::info, "maximum_scalar",
                                           "_maximum_scalar _MaximumScalar", Scalars::kCompared);
};

struct MinimumScalar : ScalarBound<Minimum> {
  static constexpr Info info = scalar_form(Minimum::info, "minimum_scalar",
                                           "_minimum_scalar _MinimumScalar", Scalars::kCompared);
};

struct HypotScalar : ScalarSecond<Hypot> {
  static constexpr Info info =
      scalar_form(Hypot::info, "hypot_scalar", "_hypot_scalar _HypotScalar");
};

struct EqualScalar : ScalarSecond<Equal> {
  static constexpr Info info =
      scalar_form(Equal::info, "equal_scalar", "_equal_scalar", Scalars::kCompared);
};

struct NotEqualScalar : ScalarSecond<NotEqual> {
  static constexpr Info info =
      scalar_form(NotEqual::info, "not_equal_scalar", "_not_equal_scalar", Scalars::kCompared);
};

struct LessScalar : ScalarSecond<Less> {
  static constexpr Info info =
      scalar_form(Less::info, "less_scalar", "_lesser_scalar", Scalars::kCompared);
};

struct LessEqualScalar : ScalarSecond<LessEqual> {
  static constexpr Info info =
      scalar_form(LessEqual::info, "less_equal_scalar", "_lesser_equal_scalar", Scalars::kCompared);
};

struct GreaterScalar : ScalarSecond<Greater> {
  static constexpr Info info =
      scalar_form(Greater::info, "greater_scalar", "_greater_scalar", Scalars::kCompared);
};

struct GreaterEqualScalar : ScalarSecond<GreaterEqual> {
  static constexpr Info info = scalar_form(GreaterEqual::info, "greater_equal_scalar",
                                           "_greater_equal_scalar", Scalars::kCompared);
};

struct RsubScalar : ScalarFirst<Sub> {
  static constexpr Info info =
      reversed_form(Sub::info, "rsub_scalar", "_rminus_scalar _RMinusScalar");
};

struct RdivScalar : ScalarFirst<Div> {
  static constexpr Info info = reversed_form(Div::info, "rdiv_scalar", "_rdiv_scalar _RDivScalar");
};

struct RmodScalar : ScalarFirst<Mod> {
  static constexpr Info info = reversed_form(Mod::info, "rmod_scalar", "_rmod_scalar _RModScalar");
};

struct RpowerScalar {
  static constexpr Info info{.name = "rpower_scalar",
                             .aliases = "_rpower_scalar _RPowerScalar",
                             .takes = Takes::kOutput,
                             .range = kPositive,
                             .integers = Integers::kForward,
                             .max_ulp = 4,
                             .gradient_ulp = 8,
                             .parameters = {{{"scalar", 2}}},
                             .is_costly = true};
  static constexpr bool kCallsLibm = true;
  OPBENCH_INLINE static auto forward(auto x, auto s) { return math::power(s, x); }
  template <class T>
  OPBENCH_INLINE static T gradient(T y, T s) {
    // A power of 0 is at most 1 just where x is not negative. A second condition would be spread
    // over the lanes again in every iteration.
    const T limit = math::select(s == 0, T(1), T(-1));
    return math::select(math::fabs(y) <= limit, T(0), y * math::log(s));
  }
};

struct SmoothL1 {
  static constexpr Info info{.name = "smooth_l1",
                             .domain = {-2, 2},
                             .max_ulp = 4,
                             .gradient_ulp = 4,
                             .parameters = {{{"scalar", 1}}},
                             .is_costly = true};
  template <class T>
  OPBENCH_INLINE static T forward(T x, T s) {
    const T k = 1 / (s * s);
    return math::select(math::fabs(x) <= k, s * x * (s * x / 2), math::fabs(x) - k / 2);
  }
  OPBENCH_INLINE static auto gradient(auto x, auto s) {
    return math::select(math::fabs(x) <= 1 / (s * s), s * (s * x), math::sign(x));
  }
};

using ScalarFunctors = List<AddScalar, SubScalar, MulScalar, DivScalar, ModScalar, PowerScalar,
                            MaximumScalar, MinimumScalar, HypotScalar, EqualScalar, NotEqualScalar,
                            LessScalar, LessEqualScalar, GreaterScalar, GreaterEqualScalar,
                            RsubScalar, RdivScalar, RmodScalar, RpowerScalar, SmoothL1>;

}  // namespace opbench::ops
