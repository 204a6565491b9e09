#include "opbench/ops/cuda/kernels/map.h"
#include "opbench/ops/functors/binary.h"

namespace opbench::ops::cuda {

std::span<const ElementwiseKernels> binary_kernels() { return kernels_of<2>(BinaryFunctors{}); }

}  // namespace opbench::ops::cuda
