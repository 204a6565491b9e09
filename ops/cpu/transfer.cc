#include "opbench/ops/cpu/transfer.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <cstring>
#include <string>
#include <type_traits>

#include "opbench/ops/convert.h"
#include "opbench/ops/cpu/halves.h"
#include "opbench/ops/error.h"
#include "opbench/ops/wrapping.h"

namespace opbench::ops {
namespace {

template <bool CastsInt64 = false, class To, class From>
OPBENCH_INLINE To sum(To old, From term) {
  return convert<To>(plus(convert<NativeOf<To>>(old), convert<NativeOf<To>, CastsInt64>(term)));
}

template <class To, class From, bool CastsInt64>
OPBENCH_INLINE void convert_all(void* to, const void* from, std::int64_t count) {
  if constexpr (std::is_same_v<To, From>) {
    std::memcpy(to, from, static_cast<std::size_t>(count) * sizeof(To));
  } else {
    auto* __restrict out = static_cast<To*>(to);
    const auto* __restrict in = static_cast<const From*>(from);
    for (std::int64_t i = 0; i < count; ++i) out[i] = convert<To, CastsInt64>(in[i]);
  }
}

template <class To, class From, bool CastsInt64>
OPBENCH_INLINE void accumulate_all(void* to, const void* from, std::int64_t count) {
  auto* __restrict out = static_cast<To*>(to);
  const auto* __restrict in = static_cast<const From*>(from);
  for (std::int64_t i = 0; i < count; ++i) out[i] = sum<CastsInt64>(out[i], in[i]);
}

template <class Halves>
OPBENCH_INLINE void widen_all(void* to, const void* from, std::int64_t count) {
  auto* out = static_cast<float*>(to);
  const auto* in = static_cast<const Float16*>(from);
  std::int64_t i = 0;
#pragma GCC unroll 4
  for (; i + Halves::kLanes <= count; i += Halves::kLanes) Halves::widen(out + i, in + i);
  if constexpr (Halves::kLanes > 8) {
    widen_all<ops::Halves<Isa::kAvx2>>(out + i, in + i, count - i);
  } else {
    for (; i < count; ++i) out[i] = convert<float>(in[i]);
  }
}

template <class Halves, bool Accumulate>
OPBENCH_INLINE void narrow_all(void* to, const void* from, std::int64_t count) {
  auto* out = static_cast<Float16*>(to);
  const auto* in = static_cast<const float*>(from);
  std::int64_t i = 0;
#pragma GCC unroll 4
  for (; i + Halves::kLanes <= count; i += Halves::kLanes) {
    if constexpr (Accumulate) {
      std::array<float, Halves::kLanes> sums;
      Halves::widen(sums.data(), out + i);
#pragma omp simd
      for (std::size_t lane = 0; lane < sums.size(); ++lane) sums[lane] += (in + i)[lane];
      Halves::narrow(out + i, sums.data());
    } else {
      Halves::narrow(out + i, in + i);
    }
  }
  if constexpr (Halves::kLanes > 8) {
    narrow_all<ops::Halves<Isa::kAvx2>, Accumulate>(out + i, in + i, count - i);
  } else {
    for (; i < count; ++i) out[i] = Accumulate ? sum(out[i], in[i]) : Float16(in[i]);
  }
}

// Returns null unless the dtypes are float16 and float32, and the instruction set converts them.
template <Isa Set, bool Accumulate>
Transfer find_for_halves([[maybe_unused]] DType to, [[maybe_unused]] DType from) {
  if constexpr (Halves<Set>::kLanes > 0) {
    if (to == DType::kFloat16 && from == DType::kFloat32)
      return For<Set>::template call<&narrow_all<Halves<Set>, Accumulate>>;
    if (to == DType::kFloat32 && from == DType::kFloat16 && !Accumulate)
      return For<Set>::template call<&widen_all<Halves<Set>>>;
  }
  return nullptr;
}

#ifdef __x86_64__
__attribute__((target(OPBENCH_AVX2))) void copy_streaming(void* to, const void* from,
                                                          std::int64_t bytes) {
#pragma GCC unroll 4
  for (std::int64_t i = 0; i < bytes / 32; ++i)
    _mm256_stream_si256(static_cast<__m256i*>(to) + i, static_cast<const __m256i*>(from)[i]);
}
#endif

template <class Stored, class Compute>
constexpr bool kComputesIn = kIsOneOf<Compute, NativeOf<Stored>, RealOf<Stored>> ||
                             (std::is_integral_v<Stored> &&
                              kIsOneOf<Compute, double, std::int64_t>);

// AVX-512 converts a vector of int64 in one instruction.
template <auto Portable, auto CastingInt64>
constexpr std::array<Transfer, kIsaCount> kTransfers{For<Isa::kBaseline>::call<Portable>,
                                                     For<Isa::kAvx2>::call<Portable>,
                                                     For<Isa::kAvx512>::call<CastingInt64>};

template <bool Accumulate>
Transfer find(DType to, DType from, Isa isa) {
  const auto index = static_cast<std::size_t>(isa);
  const std::array<Transfer, kIsaCount> halves{nullptr,
                                               find_for_halves<Isa::kAvx2, Accumulate>(to, from),
                                               find_for_halves<Isa::kAvx512, Accumulate>(to, from)};
  if (halves[index] != nullptr) return halves[index];
  return with_dtype(to, [&]<class To>() {
    return with_dtype(from, [&]<class From>() -> Transfer {
      if constexpr (Accumulate && kComputesIn<To, From>) {
        return kTransfers<&accumulate_all<To, From, false>, &accumulate_all<To, From, true>>[index];
      } else if constexpr (!Accumulate && (kComputesIn<To, From> || kComputesIn<From, To> ||
                                           std::is_same_v<To, From>)) {
        return kTransfers<&convert_all<To, From, false>, &convert_all<To, From, true>>[index];
      } else {
        throw Error("no conversion from " + std::string(name_of(from)) + " to " +
                    std::string(name_of(to)));
      }
    });
  });
}

}  // namespace

Transfer find_conversion(DType to, DType from, Isa isa) { return find<false>(to, from, isa); }

Transfer find_store(DType to, DType from, Request request, Isa isa) {
  if (request == Request::kNull) return nullptr;
  return request == Request::kAdd ? find<true>(to, from, isa) : find<false>(to, from, isa);
}

Transfer find_streaming_copy([[maybe_unused]] Isa isa) {
#ifdef __x86_64__
  if (isa != Isa::kBaseline) return copy_streaming;
#endif
  return nullptr;
}

void finish_streaming() {
#ifdef __x86_64__
  _mm_sfence();
#endif
}

}  // namespace opbench::ops
