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

struct RsqrtLoops {
  // Puts the loops into the forward kernels, where the processor has an estimate.
  static constexpr void put_into([[maybe_unused]] KernelTable& kernels) {
#ifdef __x86_64__
    for (const DType dtype : kDTypes) {
      Kernel& kernel = kernels[index_of(dtype)];
      with_dtype(dtype, [&]<class T>() {
        kernel.loops = {kernel.loops[0], rsqrt_loop<RealOf<T>, Isa::kAvx2>,
                        rsqrt_loop<RealOf<T>, Isa::kAvx512>};
        if constexpr (kIsOneOf<T, Float16, BFloat16>)
          kernel.narrow_loops = {nullptr, rsqrt_loop<T, Isa::kAvx2>, rsqrt_loop<T, Isa::kAvx512>};
      });
    }
#endif
  }
};

}  // namespace opbench::ops
