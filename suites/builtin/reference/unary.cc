#include <cmath>
#include <numbers>

#include <boost/math/special_functions/digamma.hpp>

#include "suites/builtin/reference/formula.h"
#include "suites/builtin/reference/rounding.h"

namespace opbench::builtin {
namespace {

constexpr Exact kPi = std::numbers::pi_v<Exact>;

Exact digamma(Exact x) {
  if (x == 0) return -1 / x;
  if (std::isnan(x) || (x < 0 && x == std::floor(x))) return NAN;
  return std::isinf(x) ? x : boost::math::digamma(x);
}

// Returns the size of the terms that cancel at digamma's zeros.
Exact digamma_scale(Exact x) { return 1 + std::log1p(std::fabs(x)); }

constexpr Formula kSign = exact([](auto x) { return x != x ? x : (x > 0) - (x < 0); });

template <class F>
constexpr Rule rounding(F function) {
  return {exact(function, [](Whole x) { return x; })};
}

Rules algebraic_rules() {
  return {
      {"identity", {exact([](auto x) { return x; }), kOne}},
      {"negative", {exact([](auto x) { return -x; }), exact([](auto) { return -1; })}},
      {"abs",
       {exact([](Exact x) { return std::fabs(x); }, [](Whole x) { return x < 0 ? -x : x; }),
        kSign}},
      {"sign", {kSign, exact([](auto) { return 0; })}},
      {"relu", {exact([](auto x) { return x > 0 || x != x ? x : 0; }), exact([](auto y) {
                  return y > 0;
                })}},
      {"reciprocal",
       {exact([](Exact x) { return 1 / x; }, [](Whole x) { return x == 0 ? 0 : 1 / x; }),
        real([](Exact x) { return -1 / (x * x); })}},
      {"square", {exact([](auto x) { return x * x; }), exact([](auto x) { return 2 * x; })}},
      {"sqrt",
       {real([](Exact x) { return std::sqrt(x); }), real([](Exact y) { return 1 / (2 * y); })}},
      {"rsqrt", {real([](Exact x) { return 1 / std::sqrt(x); }), real([](Exact x) {
                   return -1 / (2 * x * std::sqrt(x));
                 })}},
      {"cbrt",
       {real([](Exact x) { return std::cbrt(x); }), real([](Exact y) { return 1 / (3 * y * y); })}},
      {"rcbrt", {real([](Exact x) { return 1 / std::cbrt(x); }), real([](Exact x) {
                   return -1 / (3 * x * std::cbrt(x));
                 })}},
      {"degrees",
       {real([](Exact x) { return 180 * x / kPi; }), real([](Exact) { return 180 / kPi; })}},
      {"radians",
       {real([](Exact x) { return kPi * x / 180; }), real([](Exact) { return kPi / 180; })}},
      {"floor", rounding([](Exact x) { return std::floor(x); })},
      {"ceil", rounding([](Exact x) { return std::ceil(x); })},
      {"trunc", rounding([](Exact x) { return std::trunc(x); })},
      {"fix", rounding([](Exact x) { return std::trunc(x); })},
      {"round", rounding([](Exact x) { return std::round(x); })},
      {"rint", rounding([](Exact x) { return std::rint(x); })},
  };
}

Rules exponential_rules() {
  return {
      {"sigmoid", {real([](Exact x) { return 1 / (1 + std::exp(-x)); }), real([](Exact y) {
                     return y * (1 - y);
                   })}},
      {"softrelu",
       {real([](Exact x) { return x > 100 ? x : std::log1p(std::exp(x)); }),
        real([](Exact y) { return -std::expm1(-y); })}},
      {"exp", {real([](Exact x) { return std::exp(x); }), real([](Exact y) { return y; })}},
      {"expm1",
       {real([](Exact x) { return std::expm1(x); }), real([](Exact x) { return std::exp(x); })}},
      {"log", {real([](Exact x) { return std::log(x); }), real([](Exact x) { return 1 / x; })}},
      {"log2", {real([](Exact x) { return std::log2(x); }), real([](Exact x) {
                  return 1 / (x * std::log(2.0L));
                })}},
      {"log10", {real([](Exact x) { return std::log10(x); }), real([](Exact x) {
                   return 1 / (x * std::log(10.0L));
                 })}},
      {"log1p",
       {real([](Exact x) { return std::log1p(x); }), real([](Exact x) { return 1 / (1 + x); })}},
      {"gamma",
       {real([](Exact x) { return std::tgamma(x); }),
        absolute([](Exact x) { return std::tgamma(x) * digamma(x); },
                 [](Exact x) { return std::fabs(std::tgamma(x)) * digamma_scale(x); }),
        {},
        [](const Point& p) { return is_ordinary(p.working, std::tgamma(p.a)); }}},
      {"gammaln",
       {absolute([](Exact x) { return std::lgamma(x); }, [](Exact) { return 1.0L / 64; }),
        absolute([](Exact x) { return digamma(x); }, [](Exact x) { return digamma_scale(x); })}},
  };
}

Rules trigonometric_rules() {
  return {
      {"sin",
       {real([](Exact x) { return std::sin(x); }), real([](Exact x) { return std::cos(x); })}},
      {"cos",
       {real([](Exact x) { return std::cos(x); }), real([](Exact x) { return -std::sin(x); })}},
      {"tan", {real([](Exact x) { return std::tan(x); }), real([](Exact y) { return 1 + y * y; })}},
      {"arcsin", {real([](Exact x) { return std::asin(x); }), real([](Exact x) {
                    return 1 / std::sqrt(std::fma(-x, x, 1.0L));
                  })}},
      {"arccos", {real([](Exact x) { return std::acos(x); }), real([](Exact x) {
                    return -1 / std::sqrt(std::fma(-x, x, 1.0L));
                  })}},
      {"arctan",
       {real([](Exact x) { return std::atan(x); }), real([](Exact x) { return 1 / (1 + x * x); })}},
      {"sinh",
       {real([](Exact x) { return std::sinh(x); }), real([](Exact x) { return std::cosh(x); })}},
      {"cosh",
       {real([](Exact x) { return std::cosh(x); }), real([](Exact x) { return std::sinh(x); })}},
      {"tanh", {real([](Exact x) { return std::tanh(x); }), real([](Exact y) {
                  return std::fma(-y, y, 1.0L);
                })}},
      {"arcsinh", {real([](Exact x) { return std::asinh(x); }), real([](Exact x) {
                     return 1 / std::hypot(x, 1.0L);
                   })}},
      {"arccosh", {real([](Exact x) { return std::acosh(x); }), real([](Exact x) {
                     return 1 / std::sqrt(std::fma(x, x, -1.0L));
                   })}},
      {"arctanh", {real([](Exact x) { return std::atanh(x); }), real([](Exact x) {
                     return 1 / std::fma(-x, x, 1.0L);
                   })}},
  };
}

}  // namespace

const Rules& unary_rules() {
  static const Rules rules = [] {
    Rules all = algebraic_rules();
    all.merge(exponential_rules());
    all.merge(trigonometric_rules());
    return all;
  }();
  return rules;
}

}  // namespace opbench::builtin
