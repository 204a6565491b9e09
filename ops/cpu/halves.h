#pragma once

#include <cstdint>

#include "opbench/ops/cpu/isa.h"
#include "opbench/ops/half.h"

#if defined(__x86_64__) && !defined(__CUDACC__)
#include <immintrin.h>
#endif

namespace opbench::ops {

// Converts one vector between float16 and float32, with instructions that compilers do not find by
// themselves. Use it under For<isa>.
//
// The empty asm statements keep each vector whole and in a register. Clang would otherwise convert
// its lanes one by one, and narrow with the slower instruction that also stores.
template <Isa>
struct Halves {
  static constexpr std::int64_t kLanes = 0;  // There are no such instructions.
};

#if defined(__x86_64__) && !defined(__CUDACC__)
template <>
struct Halves<Isa::kAvx2> {
  static constexpr std::int64_t kLanes = 8;
  __attribute__((target(OPBENCH_AVX2))) static void widen(float* to, const Float16* from) {
    __m256 wide = _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)));
    asm("" : "+v"(wide));
    _mm256_storeu_ps(to, wide);
  }
  __attribute__((target(OPBENCH_AVX2))) static void narrow(Float16* to, const float* from) {
    __m128i halves = _mm256_cvtps_ph(_mm256_loadu_ps(from), _MM_FROUND_TO_NEAREST_INT);
    asm("" : "+v"(halves));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to), halves);
  }
};

// The masks select every lane. GCC 12 warns about the unmasked intrinsics.
template <>
struct Halves<Isa::kAvx512> {
  static constexpr std::int64_t kLanes = 16;
  __attribute__((target(OPBENCH_AVX512))) static void widen(float* to, const Float16* from) {
    __m512 wide =
        _mm512_maskz_cvtph_ps(0xffff, _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from)));
    asm("" : "+v"(wide));
    _mm512_storeu_ps(to, wide);
  }
  __attribute__((target(OPBENCH_AVX512))) static void narrow(Float16* to, const float* from) {
    __m256i halves =
        _mm512_maskz_cvtps_ph(0xffff, _mm512_loadu_ps(from), _MM_FROUND_TO_NEAREST_INT);
    asm("" : "+v"(halves));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), halves);
  }
};
#endif

}  // namespace opbench::ops
