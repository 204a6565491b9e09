#pragma once

#include "opbench/ops/functors/gamma_functions.h"
#include "opbench/ops/functors/info.h"
#include "opbench/ops/functors/quick_gammaln.h"

namespace opbench::ops {

struct Gamma {
  static constexpr Info info{
      .name = "gamma", .domain = kPositive, .max_ulp = 4, .gradient_ulp = 24, .is_costly = true};
  // Near the zeros of digamma and gammaln the bounds are absolute; docs/reference/operators.md
  // gives them.
  OPBENCH_INLINE static auto forward(auto x) { return math::quick_gamma(x); }
  OPBENCH_INLINE static bool is_rare(math::Real auto x) { return !math::has_quick_gamma(x); }
  OPBENCH_INLINE static auto rare(auto x) { return math::gamma(x); }
  OPBENCH_INLINE static auto gradient(auto x) { return math::gamma(x) * math::digamma(x); }
};

struct Gammaln {
  static constexpr Info info{
      .name = "gammaln", .domain = kPositive, .max_ulp = 4, .gradient_ulp = 16, .is_costly = true};
  OPBENCH_INLINE static auto forward(auto x) { return math::quick_gammaln(x); }
  OPBENCH_INLINE static bool is_rare(math::Real auto x) { return !math::has_quick_gammaln(x); }
  OPBENCH_INLINE static auto rare(auto x) {
    return math::select(is_rare(x), math::gammaln(x), forward(x));
  }
  OPBENCH_INLINE static auto gradient(auto x) { return math::digamma(x); }
};

using GammaFunctors = List<Gamma, Gammaln>;

}  // namespace opbench::ops
