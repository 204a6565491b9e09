#pragma once

#include "opbench/ops/cuda/kernels/access.h"

namespace opbench::ops::cuda {

// This is true of a functor whose code is too long to repeat for every lane.
template <class F>
inline constexpr bool kIsLong = std::ranges::any_of(std::array{"gamma", "pow", "mod"},
                                                    [](const char* part) {
                                                      return F::info.name.find(part) !=
                                                             std::string_view::npos;
                                                    });

// A formula applies one pass of a functor to vectors of T.
template <class Body, class T, bool IsLong = false>
struct Formula {
  using Number = ComputeOf<Body, T>;
  using Function = WithScalars<Body, Number>;
  using Inputs = std::array<Pack, kMaxInputs>;
  using Results = std::array<Lanes<Number, T>, Body::kOutputs>;

  // Integers that pass through floating point are limited by the conversion, and not by memory.
  static constexpr bool kIsCalled = IsLong || !std::is_same_v<Number, NativeOf<T>>;

  OPBENCH_DEVICE static Function with(const ScalarBits& bits) {
    Function function{};
    OPBENCH_UNROLLED
    for (std::size_t k = 0; k < bits.size(); ++k)
      function.scalars[k] = bit_cast<Number>(static_cast<BitsOf<Number>>(bits[k]));
    return function;
  }

  template <class... Numbers>
  OPBENCH_DEVICE static auto at(const Function& function, Numbers... numbers) {
    if constexpr (Function::kHasRare) {
      if (function.is_rare(numbers...)) return function.rare(numbers...);
    }
    return function(numbers...);
  }

  OPBENCH_DEVICE static Results evaluate(const Function& function, const Inputs& inputs) {
    Results results;
    OPBENCH_UNROLLED
    for (std::size_t lane = 0; lane < kLanes<T>; ++lane) {
      const auto result =
          in_lane(function, inputs, lane, std::make_index_sequence<Body::kInputs>());
      if constexpr (Body::kOutputs == 2) {
        results[0][lane] = result.first;
        results[1][lane] = result.second;
      } else {
        results[0][lane] = result;
      }
    }
    return results;
  }

  // With two outputs, the whole warp must call it.
  OPBENCH_DEVICE static void store(const Target& target, std::int64_t first, int thread,
                                   const Results& results) {
    deliver<T>(target.sinks[0], target.count, first, results[0]);
    if constexpr (Body::kOutputs == 2) {
      const Sink& sink = target.sinks[1];
      if (sink.request == Request::kNull) return;
      store_anywhere<T>(sink.data, target.count, first,
                        apply_request<T>(sink, target.count, first, results[1]), thread);
    }
  }

 private:
  template <class... Numbers>
  OPBENCH_DEVICE_CALL static auto call(Function function, Numbers... numbers) {
    return at(function, numbers...);
  }

  template <std::size_t... K>
  OPBENCH_DEVICE static auto in_lane(const Function& function, const Inputs& inputs,
                                     [[maybe_unused]] std::size_t lane,
                                     std::index_sequence<K...> /*inputs*/) {
    if constexpr (kIsCalled) {
      return call(function, cast<Number>(lane_of<T>(inputs[K], lane))...);
    } else {
      return at(function, cast<Number>(lane_of<T>(inputs[K], lane))...);
    }
  }
};

}  // namespace opbench::ops::cuda
