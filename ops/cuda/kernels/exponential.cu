#include "opbench/ops/cuda/kernels/map.h"
#include "opbench/ops/functors/exponential.h"

namespace opbench::ops::cuda {

std::span<const ElementwiseKernels> exponential_kernels() {
  return kernels_of<1>(ExponentialFunctors{});
}

}  // namespace opbench::ops::cuda
