#pragma once

#include <cstdint>

#include "opbench/ops/cpu/kernel.h"

// These loops compute rsqrt from the processor's estimate, which no compiler does by itself. They
// are within its bound, and far faster than a root and a division.
namespace opbench::ops {

#ifdef __x86_64__
template <class T, Isa Set>
void rsqrt_loop(const void* state, const Pointers& pointers, std::int64_t count);
#endif

// Puts the loops into the forward kernels of rsqrt, where the processor has an estimate.
constexpr void use_rsqrt_estimates([[maybe_unused]] KernelTable& kernels) {
#ifdef __x86_64__
  for (Kernel& kernel : kernels) {
    const bool is_single = kernel.compute == DType::kFloat32;
    kernel.loops = {kernel.loops[0],
                    is_single ? rsqrt_loop<float, Isa::kAvx2> : rsqrt_loop<double, Isa::kAvx2>,
                    is_single ? rsqrt_loop<float, Isa::kAvx512> : rsqrt_loop<double, Isa::kAvx512>};
    kernel.narrow_loops = {};
  }
#endif
}

}  // namespace opbench::ops
