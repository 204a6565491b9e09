#include "opbench/ops/cpu/rsqrt.h"

#ifdef __x86_64__
#include <immintrin.h>

#include <cmath>
#include <cstring>

#include "opbench/ops/cpu/loop.h"

namespace opbench::ops {
namespace {

// Each of these has a vector, an estimate of at least 11 bits, and a test that every lane is below
// a half, which a NaN fails.
template <class T, Isa>
struct Estimates;

template <>
struct Estimates<float, Isa::kAvx2> {
  using Vector = __m256;
  __attribute__((target(OPBENCH_AVX2))) static void of(const Vector& x, Vector& y) {
    y = _mm256_rsqrt_ps(x);
  }
  __attribute__((target(OPBENCH_AVX2))) static bool are_small(const Vector& x) {
    const Vector size = _mm256_andnot_ps(_mm256_set1_ps(-0.0F), x);
    return _mm256_movemask_ps(_mm256_cmp_ps(size, _mm256_set1_ps(0.5F), _CMP_NLT_UQ)) == 0;
  }
};

template <>
struct Estimates<double, Isa::kAvx2> {
  using Vector = __m256d;
  __attribute__((target(OPBENCH_AVX2))) static void of(const Vector& x, Vector& y) {
    y = _mm256_cvtps_pd(_mm_rsqrt_ps(_mm256_cvtpd_ps(x)));
  }
  __attribute__((target(OPBENCH_AVX2))) static bool are_small(const Vector& x) {
    const Vector size = _mm256_andnot_pd(_mm256_set1_pd(-0.0), x);
    return _mm256_movemask_pd(_mm256_cmp_pd(size, _mm256_set1_pd(0.5), _CMP_NLT_UQ)) == 0;
  }
};

// The masks select every lane. GCC 12 warns about the unmasked intrinsics.
template <>
struct Estimates<float, Isa::kAvx512> {
  using Vector = __m512;
  __attribute__((target(OPBENCH_AVX512))) static void of(const Vector& x, Vector& y) {
    y = _mm512_maskz_rsqrt14_ps(0xffff, x);
  }
  __attribute__((target(OPBENCH_AVX512))) static bool are_small(const Vector& x) {
    return _mm512_cmp_ps_mask(_mm512_abs_ps(x), _mm512_set1_ps(0.5F), _CMP_NLT_UQ) == 0;
  }
};

template <>
struct Estimates<double, Isa::kAvx512> {
  using Vector = __m512d;
  __attribute__((target(OPBENCH_AVX512))) static void of(const Vector& x, Vector& y) {
    y = _mm512_maskz_rsqrt14_pd(0xff, x);
  }
  __attribute__((target(OPBENCH_AVX512))) static bool are_small(const Vector& x) {
    return _mm512_cmp_pd_mask(_mm512_abs_pd(x), _mm512_set1_pd(0.5), _CMP_NLT_UQ) == 0;
  }
};

template <class T, Isa Set>
OPBENCH_INLINE void refine_block(const T* in, T* out) {
  using Vector = typename Estimates<T, Set>::Vector;
  constexpr std::size_t kLanes = sizeof(Vector) / sizeof(T);
  constexpr std::size_t kVectors = kBlockBytes / sizeof(Vector);
  Vector errors[kVectors];   // NOLINT(modernize-avoid-c-arrays): a template drops the alignment.
  Vector results[kVectors];  // NOLINT(modernize-avoid-c-arrays)
  for (std::size_t k = 0; k < kVectors; ++k) {
    Vector x;
    Vector y;
    std::memcpy(&x, in + k * kLanes, sizeof x);
    Estimates<T, Set>::of(x, y);
    // The result is y (1 - error)^(-1/2). Two terms of that series triple the bits, and one doubles
    // them.
    errors[k] = T(1) - x * y * y;
    y += y * errors[k] * (T(0.5) + T(0.375) * errors[k]);
    if constexpr (sizeof(T) == 8) y += T(0.5) * y * (T(1) - x * y * y);
    results[k] = y;
  }
  // Zero, infinity, and what lies beyond the normal range of float32 may have no estimate.
  const Vector worst = kVectors == 1 ? errors[0] : errors[0] + errors[kVectors - 1];
  const bool is_rare = !Estimates<T, Set>::are_small(worst);
  for (std::size_t k = 0; k < kVectors; ++k) {
    Vector y = results[k];
    if (is_rare) [[unlikely]] {
      const Vector error = errors[k];
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        if (!(std::fabs(error[lane]) < T(0.5))) y[lane] = 1 / std::sqrt(in[k * kLanes + lane]);
      }
    }
    std::memcpy(out + k * kLanes, &y, sizeof y);
  }
}

// A block of 16-bit floats makes two of float32, which stay in registers.
template <class T, Isa Set>
OPBENCH_INLINE void refine_narrow_block(const T* in, T* out) {
  constexpr std::size_t kLanes = kBlockBytes / sizeof(float);
  if constexpr (std::is_same_v<T, Float16>) {
#pragma GCC unroll 2
    for (std::size_t half = 0; half < 2 * kLanes; half += kLanes) {
      alignas(kBlockBytes) std::array<float, kLanes> wide;
      for (std::size_t k = 0; k < kLanes; k += Halves<Set>::kLanes)
        Halves<Set>::widen(&wide[k], in + half + k);
      refine_block<float, Set>(wide.data(), wide.data());
      for (std::size_t k = 0; k < kLanes; k += Halves<Set>::kLanes)
        Halves<Set>::narrow(out + half + k, &wide[k]);
    }
  } else {
    alignas(kBlockBytes) std::array<std::uint32_t, kLanes> words;
    alignas(kBlockBytes) std::array<float, kLanes> low;
    alignas(kBlockBytes) std::array<float, kLanes> high;
    for_lanes<kLanes>([&](std::int64_t lane) {
      const auto k = static_cast<std::size_t>(lane);
      std::memcpy(&words[k], in + 2 * k, 4);
      low[k] = bit_cast<float>(words[k] << 16);
      high[k] = bit_cast<float>(words[k] & 0xffff0000);
    });
    refine_block<float, Set>(low.data(), low.data());
    refine_block<float, Set>(high.data(), high.data());
    for_lanes<kLanes>([&](std::int64_t lane) {
      const auto k = static_cast<std::size_t>(lane);
      words[k] = detail::word_of<false>(low[k], high[k]);
      std::memcpy(static_cast<void*>(out + 2 * k), &words[k], 4);
    });
  }
}

template <class T, Isa Set>
OPBENCH_INLINE void refine_all(const T* in, T* out, std::int64_t count) {
  for (std::int64_t i = 0; i < count; i += kBlockBytes / std::int64_t{sizeof(T)}) {
    if constexpr (sizeof(T) == 2) {
      refine_narrow_block<T, Set>(in + i, out + i);
    } else {
      refine_block<T, Set>(in + i, out + i);
    }
  }
}

}  // namespace

template <class T, Isa Set>
void rsqrt_loop(const void* /*state*/, const Pointers& pointers, std::int64_t count) {
  For<Set>::template call<&refine_all<T, Set>>(static_cast<const T*>(pointers.in[0]),
                                               static_cast<T*>(pointers.out[0]), count);
}

template void rsqrt_loop<float, Isa::kAvx2>(const void*, const Pointers&, std::int64_t);
template void rsqrt_loop<double, Isa::kAvx2>(const void*, const Pointers&, std::int64_t);
template void rsqrt_loop<float, Isa::kAvx512>(const void*, const Pointers&, std::int64_t);
template void rsqrt_loop<double, Isa::kAvx512>(const void*, const Pointers&, std::int64_t);
template void rsqrt_loop<Float16, Isa::kAvx2>(const void*, const Pointers&, std::int64_t);
template void rsqrt_loop<Float16, Isa::kAvx512>(const void*, const Pointers&, std::int64_t);
template void rsqrt_loop<BFloat16, Isa::kAvx2>(const void*, const Pointers&, std::int64_t);
template void rsqrt_loop<BFloat16, Isa::kAvx512>(const void*, const Pointers&, std::int64_t);

}  // namespace opbench::ops
#endif
