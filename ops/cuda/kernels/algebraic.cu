#include "opbench/ops/cuda/kernels/map.h"
#include "opbench/ops/functors/algebraic.h"

namespace opbench::ops::cuda {

std::span<const ElementwiseKernels> algebraic_kernels() {
  return kernels_of<1>(AlgebraicFunctors{});
}

}  // namespace opbench::ops::cuda
