#include "opbench/ops/cuda/kernels/map.h"
#include "opbench/ops/functors/scalar.h"

namespace opbench::ops::cuda {

std::span<const ElementwiseKernels> scalar_kernels() { return kernels_of<1>(ScalarFunctors{}); }

}  // namespace opbench::ops::cuda
