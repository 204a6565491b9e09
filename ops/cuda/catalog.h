#pragma once

#include <span>
#include <string_view>

#include "opbench/ops/cuda/arguments.h"

// The kernels, for the host code to choose from. Each part is compiled, and loaded onto the GPU, on
// its own.
namespace opbench::ops::cuda {

template <class Kernels>
using ByDType = std::array<Kernels, kDTypes.size()>;

struct ElementwiseKernels {
  std::string_view name;
  std::array<ByDType<Launch<MapArguments>>, 2> map{};  // By pass.
  // For integer tensors whose scalar is beyond them: by pass, and the dtype that is computed in.
  std::array<ByDType<Launch<PromotedArguments>>, 2> promoted{};
};

std::span<const ElementwiseKernels> algebraic_kernels();
std::span<const ElementwiseKernels> exponential_kernels();
std::span<const ElementwiseKernels> trigonometric_kernels();
std::span<const ElementwiseKernels> gamma_kernels();
std::span<const ElementwiseKernels> binary_kernels();
std::span<const ElementwiseKernels> scalar_kernels();
std::span<const ElementwiseKernels> other_kernels();
// pow_mul_scalar; and the forward kernels of power_scalar that know the quick exponents.
std::span<const ElementwiseKernels> power_kernels();

Launch<ChainedArguments> chained_kernel();

struct BroadcastKernels {
  Launch<BroadcastArguments> forward = nullptr;
  Launch<BroadcastArguments> backward = nullptr;  // For gradients that are no sums.
  Launch<ReduceArguments> reduce = nullptr;
  Launch<FoldArguments> fold = nullptr;
};

// `op` is broadcast_add or one of its kin.
BroadcastKernels broadcast_kernels(std::string_view op, DType dtype);

struct MoveKernels {
  Launch<Target> arange = nullptr;
  Launch<ListArguments> sum = nullptr;
  Launch<ListArguments> concatenate = nullptr;
  Launch<DealArguments> deal = nullptr;
};

MoveKernels move_kernels(DType dtype);

}  // namespace opbench::ops::cuda
