#pragma once

#include "opbench/ops/cuda/catalog.h"
#include "opbench/ops/cuda/kernels/formula.h"
#include "opbench/ops/cuda/kernels/promoted.h"

namespace opbench::ops::cuda {

// This is the kernel of every elementwise operator, at any arity and alignment.
template <class Body, class T, bool IsLong>
struct Map {
  using Arguments = MapArguments;
  using Math = Formula<Body, T, IsLong>;

  // With one input, one vector would leave too few bytes in flight to keep the memory busy.
  static constexpr int kItemsPerThread =
      Body::kInputs == 1 && Body::kOutputs == 1 && !Math::kIsCalled ? 2 : 1;

  OPBENCH_DEVICE static void run(const Arguments& arguments, std::int64_t block, int thread) {
    const Target& target = arguments.target;
    std::array<std::int64_t, kItemsPerThread> firsts;
    std::array<std::array<Load<T>, kMaxInputs>, kItemsPerThread> loads;
    OPBENCH_UNROLLED
    for (std::size_t item = 0; item < firsts.size(); ++item) {
      const std::int64_t tile = block * kItemsPerThread + static_cast<int>(item);
      firsts[item] = first_of<T>(target.origin, tile * kBlockThreads + thread);
      OPBENCH_UNROLLED
      for (std::size_t k = 0; k != Body::kInputs; ++k)
        loads[item][k] = start_load<T>(arguments.inputs[k], target.count, firsts[item]);
    }
    const auto function = Math::with(arguments.scalars);
    OPBENCH_UNROLLED
    for (std::size_t item = 0; item < firsts.size(); ++item) {
      const auto& [a, b, c] = loads[item];
      if (is_beyond<T>(target.count, firsts[item], thread)) return;
      Math::store(target, firsts[item], thread,
                  Math::evaluate(function, {a.finish(), b.finish(), c.finish()}));
    }
  }
};

template <class F, class Body, class... T>
constexpr void add_maps(ElementwiseKernels& kernels, Pass pass) {
  ((kernels.map[static_cast<std::size_t>(pass)][index_of(dtype_of<T>())] =
        launch<Map<Body, T, kIsLong<F>>>),
   ...);
}

template <class F, class Body>
constexpr void add_pass(ElementwiseKernels& kernels, Pass pass) {
  add_maps<F, Body, Float16, BFloat16, float, double, std::int8_t, std::uint8_t, std::int32_t,
           std::int64_t>(kernels, pass);
  if constexpr (F::info.promotes()) {
    auto& promoted = kernels.promoted[static_cast<std::size_t>(pass)];
    promoted[index_of(DType::kFloat64)] = launch<Promoted<Body, double>>;
    promoted[index_of(DType::kInt64)] = launch<Promoted<Body, std::int64_t>>;
  }
}

template <class F, std::size_t Arity>
constexpr ElementwiseKernels kernels_of() {
  ElementwiseKernels kernels{F::info.name};
  add_pass<F, Forward<F, Arity>>(kernels, Pass::kForward);
  if constexpr (Differentiable<F>) add_pass<F, Backward<F, Arity>>(kernels, Pass::kBackward);
  return kernels;
}

template <std::size_t Arity, class... F>
std::span<const ElementwiseKernels> kernels_of(List<F...> /*functors*/) {
  static constexpr std::array kKernels{kernels_of<F, Arity>()...};
  return kKernels;
}

}  // namespace opbench::ops::cuda
