#pragma once

#include <memory>

#include "opbench/ops/cpu/loop.h"
#include "opbench/ops/operator.h"

// An elementwise operator's operands all have one shape, and its elements do not mix.
namespace opbench::ops {

// Returns a task for any kernel, the catalog's or a user's. `state` is what its loop expects.
std::unique_ptr<Task> elementwise_task(const Kernel& kernel, std::shared_ptr<const void> state,
                                       const Call& call, Isa isa);

std::unique_ptr<Task> bind_elementwise(const Operator& op, const Call& call, Isa isa);

template <class F, std::size_t Arity>
constexpr Operator elementwise() {
  Operator op{.info = F::info, .bind = bind_elementwise};
  op.kernels[0] = kernels_of<Forward<F, Arity>>();
  if constexpr (requires { typename F::ForBFloat16; }) {
    op.kernels[0][index_of(DType::kBFloat16)] =
        kernel_of<Forward<typename F::ForBFloat16, Arity>, BFloat16>();
  }
  if constexpr (requires { typename F::OwnLoops; }) F::OwnLoops::put_into(op.kernels[0]);
  if constexpr (Differentiable<F>) op.kernels[1] = kernels_of<Backward<F, Arity>>();
  return op;
}

template <std::size_t Arity, class... F>
constexpr std::array<Operator, sizeof...(F)> elementwise(List<F...> /*functors*/) {
  return {elementwise<F, Arity>()...};
}

}  // namespace opbench::ops
