#pragma once

#include "opbench/ops/functors/info.h"
#include "opbench/ops/functors/math.h"
#include "opbench/ops/threshold.h"

namespace opbench::ops {

struct Zeros {
  static constexpr Info info{.name = "zeros",
                             .aliases = "_zeros",
                             .takes = Takes::kNoBackward,
                             .integers = Integers::kForward};
  static constexpr int kValue = 0;
};

struct Ones {
  static constexpr Info info{.name = "ones",
                             .aliases = "_ones",
                             .takes = Takes::kNoBackward,
                             .integers = Integers::kForward};
  static constexpr int kValue = 1;
};

struct Clip {
  static constexpr Info info{.name = "clip",
                             .integers = Integers::kAlways,
                             .parameters = {{{"low", 1}, {"high", 5}}},
                             .scalars = Scalars::kCompared};
  template <class T>
  OPBENCH_INLINE static T forward(T x, T low, T high) {
    const T clipped = between(x, low, high);
    return ((low != low) | (high != high)) ? low + high : clipped;
  }
  template <class T>
  OPBENCH_INLINE static Wrapping<T> forward(Wrapping<T> x, Threshold<T> low, Threshold<T> high) {
    const T mask = (low.is_nan() | high.is_nan()) ? T{0} : static_cast<T>(-1);
    return between(x.value, low.nearest, high.nearest) & mask;
  }
  template <class T>
  OPBENCH_INLINE static T backward(T g, T x, auto low, auto high) {
    return ((x < low) | (x > high)) ? T(0) : g;
  }

 private:
  template <class T>
  OPBENCH_INLINE static T between(T x, T low, T high) {
    const T raised = x < low ? low : x;
    return raised > high ? high : raised;
  }
};

// Takes the weight, its gradient and the momentum, and returns the new weight and momentum. The
// error bound is in ULPs of the sum of the terms' magnitudes.
struct SgdMomUpdate {
  static constexpr Info info{.name = "sgd_mom_update",
                             .takes = Takes::kNoBackward,
                             .max_ulp = 6,
                             .parameters = {{{"lr", 0.01},
                                             {"momentum", 0.9},
                                             {"wd", 0.0001},
                                             {"rescale_grad", 1.0},
                                             {"clip_gradient", -1.0}}},
                             .scalars = Scalars::kKept,
                             .is_costly = true};
  template <class T>
  OPBENCH_INLINE static Pair<T> forward(T weight, T grad, T momentum, T rate, T friction, T decay,
                                        T rescale, T limit) {
    const T bound = limit >= 0 ? limit : T(math::kInfinity);
    const T step = Clip::forward(rescale * grad, -bound, bound);
    const T moved = friction * momentum - rate * (step + decay * weight);
    return {weight + moved, moved};
  }
};

}  // namespace opbench::ops
