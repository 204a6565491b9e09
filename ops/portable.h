#pragma once

// Marks scalar code that is inlined into CPU vector loops and CUDA kernels alike.
#ifdef __CUDACC__
#define OPBENCH_INLINE __host__ __device__ __forceinline__
#else
#define OPBENCH_INLINE __attribute__((always_inline)) inline
#endif

namespace opbench::ops {

#ifdef __clang__
inline constexpr bool kIsClang = true;
#else
inline constexpr bool kIsClang = false;
#endif

// std::bit_cast is not callable from device code.
template <class To, class From>
OPBENCH_INLINE constexpr To bit_cast(From value) {
  return __builtin_bit_cast(To, value);
}

}  // namespace opbench::ops
