#include "opbench/ops/cuda/kernels/map.h"
#include "opbench/ops/functors/trigonometric.h"

namespace opbench::ops::cuda {

std::span<const ElementwiseKernels> trigonometric_kernels() {
  return kernels_of<1>(TrigonometricFunctors{});
}

}  // namespace opbench::ops::cuda
