#pragma once

#include <span>
#include <string_view>

#include "opbench/ops/cuda/arguments.h"

// The host code chooses from these kernels. Each part compiles, and loads onto the GPU, by itself.
namespace opbench::ops::cuda {

template <class Kernels>
using ByDType = std::array<Kernels, kDTypes.size()>;

struct ElementwiseKernels {
  std::string_view name;
  std::array<ByDType<Launch<MapArguments>>, 2> map{};  // It is indexed by pass.
  // These serve integer tensors that a scalar promotes. They are indexed by pass and compute dtype.
  std::array<ByDType<Launch<PromotedArguments>>, 2> promoted{};
};

std::span<const ElementwiseKernels> algebraic_kernels();
std::span<const ElementwiseKernels> exponential_kernels();
std::span<const ElementwiseKernels> trigonometric_kernels();
std::span<const ElementwiseKernels> gamma_kernels();
std::span<const ElementwiseKernels> binary_kernels();
std::span<const ElementwiseKernels> scalar_kernels();
std::span<const ElementwiseKernels> other_kernels();
// Returns the kernels of pow_mul_scalar, and power_scalar's forward ones with the quick exponents.
std::span<const ElementwiseKernels> power_kernels();

Launch<ChainedArguments> chained_kernel();

struct BroadcastKernels {
  Launch<BroadcastArguments> forward = nullptr;
  Launch<BroadcastArguments> backward = nullptr;  // It gives the gradients that need no summing.
  Launch<ReduceArguments> reduce = nullptr;
  Launch<FoldArguments> fold = nullptr;
};

// `op` is the name of a broadcast operator, such as broadcast_add.
BroadcastKernels broadcast_kernels(std::string_view op, DType dtype);

struct MoveKernels {
  Launch<Target> arange = nullptr;
  Launch<ListArguments> sum = nullptr;
  Launch<ListArguments> concatenate = nullptr;
  Launch<DealArguments> deal = nullptr;
};

MoveKernels move_kernels(DType dtype);

}  // namespace opbench::ops::cuda
