#include "opbench/ops/cuda/kernels/map.h"
#include "opbench/ops/functors/gamma.h"

namespace opbench::ops::cuda {

std::span<const ElementwiseKernels> gamma_kernels() { return kernels_of<1>(GammaFunctors{}); }

}  // namespace opbench::ops::cuda
