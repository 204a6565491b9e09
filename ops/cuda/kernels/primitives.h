#pragma once

#include <cstring>
#include <limits>

#include "opbench/ops/convert.h"
#include "opbench/ops/cuda/arguments.h"
#include "opbench/ops/cuda/runtime.h"
#include "opbench/ops/error.h"

// These are all the GPU features that a kernel needs. Without nvcc the emulator supplies them, so
// that tests run the very same thread bodies on the host.
//
// A kernel is a type with `Arguments`, `kItemsPerThread`, and `run(arguments, block, thread)`.

#ifdef __CUDACC__
#define OPBENCH_DEVICE __device__ __forceinline__
#define OPBENCH_DEVICE_CALL __device__ __noinline__
#define OPBENCH_UNROLLED _Pragma("unroll")
#define OPBENCH_ROLLED _Pragma("unroll 1")
#else
#include "opbench/ops/cuda/testing/emulator.h"
#define OPBENCH_DEVICE inline
#define OPBENCH_DEVICE_CALL inline
#define OPBENCH_UNROLLED
#define OPBENCH_ROLLED
#endif

namespace opbench::ops::cuda {

// A pack holds a vector's bytes in registers.
using Pack = std::array<std::uint32_t, kVectorBytes / 4>;

#ifdef __CUDACC__

template <class T>
OPBENCH_DEVICE T read(const T* address) {
  return *address;
}

template <class T>
OPBENCH_DEVICE void write(T* address, T value) {
  *address = value;
}

// Speed depends on these wide accesses. Without assembly, the compiler splits some of them in four.
OPBENCH_DEVICE Pack read_vector(const void* address) {
  Pack pack;
  asm volatile("ld.global.v4.b32 {%0, %1, %2, %3}, [%4];"
               : "=r"(pack[0]), "=r"(pack[1]), "=r"(pack[2]), "=r"(pack[3])
               : "l"(__cvta_generic_to_global(address))
               : "memory");
  return pack;
}

OPBENCH_DEVICE void write_vector(void* address, Pack pack) {
  asm volatile("st.global.v4.b32 [%4], {%0, %1, %2, %3};"
               :
               : "r"(pack[0]), "r"(pack[1]), "r"(pack[2]), "r"(pack[3]),
                 "l"(__cvta_generic_to_global(address))
               : "memory");
}

// Every thread of the warp must call it. The first gets its own pack back.
OPBENCH_DEVICE Pack from_previous_thread(Pack pack) {
  OPBENCH_UNROLLED
  for (std::size_t k = 0; k < pack.size(); ++k) pack[k] = __shfl_up_sync(~0U, pack[k], 1);
  return pack;
}

// Returns the 32 bits of high:low from bit `from` on. `from` must be below 32.
OPBENCH_DEVICE std::uint32_t funnel(std::uint32_t low, std::uint32_t high, unsigned from) {
  return __funnelshift_r(low, high, from);
}

// The compiler would spill a few values to fit more blocks on a multiprocessor. A kernel that says
// `kNeedsRegisters` asks for room for only one, and 0 leaves the choice to the compiler.
template <class Kernel>
inline constexpr int kLeastBlocks = requires {
  Kernel::kNeedsRegisters;
}
? 1 : 0;

template <class Kernel>
__global__ void __launch_bounds__(kBlockThreads, kLeastBlocks<Kernel>)
    entry(const __grid_constant__ typename Kernel::Arguments arguments) {
  Kernel::run(arguments, blockIdx.x, static_cast<int>(threadIdx.x));
}

#else

template <class T>
T read(const T* address) {
  emulator::access(address, sizeof(T));
  return *address;
}

template <class T>
void write(T* address, T value) {
  emulator::access(address, sizeof(T));
  *address = value;
}

inline Pack read_vector(const void* address) {
  emulator::access(address, sizeof(Pack));
  Pack pack;
  std::memcpy(&pack, address, sizeof pack);
  return pack;
}

inline void write_vector(void* address, Pack pack) {
  emulator::access(address, sizeof(Pack));
  std::memcpy(address, &pack, sizeof pack);
}

using emulator::from_previous_thread;

inline std::uint32_t funnel(std::uint32_t low, std::uint32_t high, unsigned from) {
  return static_cast<std::uint32_t>((std::uint64_t{high} << 32 | low) >> from);
}

#endif

// Works like convert(), but uses the GPU's own instructions where it has them.
template <class To, class From>
OPBENCH_DEVICE To cast(From value) {
#ifdef __CUDA_ARCH__
  To result;
  if constexpr (std::is_same_v<From, Float16> && std::is_same_v<To, float>) {
    asm("cvt.f32.f16 %0, %1;" : "=f"(result) : "h"(value.bits));
  } else if constexpr (std::is_same_v<From, float> && std::is_same_v<To, Float16>) {
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(result.bits) : "f"(value));
  } else if constexpr (std::is_same_v<From, float> && std::is_same_v<To, BFloat16> &&
                       __CUDA_ARCH__ >= 800) {
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(result.bits) : "f"(value));
  } else {
    result = convert<To>(value);
  }
  return result;
#else
  return convert<To>(value);
#endif
}

template <class Kernel>
void launch(const typename Kernel::Arguments& arguments, std::int64_t items, Stream stream) {
  constexpr std::int64_t kItemsPerBlock = Kernel::kItemsPerThread * kBlockThreads;
  const std::int64_t blocks = (items + kItemsPerBlock - 1) / kItemsPerBlock;
  if (blocks == 0) return;
  if (blocks > std::numeric_limits<std::int32_t>::max())
    throw Error("the tensors are too large for one grid");
#ifdef __CUDACC__
  entry<Kernel><<<static_cast<unsigned>(blocks), kBlockThreads, 0, stream>>>(arguments);
#else
  emulator::run_grid(blocks, stream, [&](std::int64_t block, int thread) {
    Kernel::run(arguments, block, thread);
  });
#endif
  check_launch();
}

}  // namespace opbench::ops::cuda
