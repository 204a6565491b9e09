#include "harness/subjects/library/operands/scan.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "opbench/ops/convert.h"
#include "opbench/ops/cpu/isa.h"

namespace opbench::harness {
namespace {

// A float is NaN if its bits, less the sign, are above those of infinity. The counts are as wide as
// the elements, which keeps the vectors full, and so they are added up in short stretches.
template <class Bits>
OPBENCH_INLINE void count_bits(const void* data, std::int64_t count, std::int64_t infinity,
                               char filler, Suspects* found) {
  constexpr Bits kSize = std::numeric_limits<Bits>::max();
  constexpr std::int64_t kStretch = sizeof(Bits) == 1 ? 96 : 1 << 14;
  const auto limit = static_cast<Bits>(std::min<std::int64_t>(infinity, kSize));
  Bits pattern = 0;
  std::memset(&pattern, filler, sizeof pattern);
  for (std::int64_t start = 0; start < count; start += kStretch) {
    Bits filled = 0;
    Bits nans = 0;
    for (std::int64_t i = start; i < std::min(count, start + kStretch); ++i) {
      Bits bits = 0;
      std::memcpy(&bits, static_cast<const Bits*>(data) + i, sizeof bits);
      filled = static_cast<Bits>(filled + (bits == pattern ? 1 : 0));
      nans = static_cast<Bits>(nans + (static_cast<Bits>(bits & kSize) > limit ? 1 : 0));
    }
    found->filled += filled;
    found->nans += nans;
  }
}

template <class Bits>
void count_with_best_isa(auto... arguments) {
  using ops::For;
  using ops::Isa;
  ops::best_isa() == Isa::kBaseline
      ? For<Isa::kBaseline>::call<&count_bits<Bits>, decltype(arguments)...>(arguments...)
      : For<Isa::kAvx2>::call<&count_bits<Bits>, decltype(arguments)...>(arguments...);
}

std::int64_t bits_of_infinity(DType dtype) {
  std::int64_t bits = std::numeric_limits<std::int64_t>::max();
  ops::with_dtype(dtype, [&]<class T>() {
    if constexpr (!std::is_integral_v<T>) {
      const T infinity = ops::convert<T>(HUGE_VAL);
      bits = 0;
      std::memcpy(&bits, &infinity, sizeof infinity);
    }
  });
  return bits;
}

// Another order of a sum passes, and the next lower precision does not.
double default_tolerance(DType dtype) {
  if (dtype == DType::kFloat32) return 1e-4;
  if (dtype == DType::kFloat16) return 1e-2;
  if (dtype == DType::kBFloat16) return 5e-2;
  return dtype == DType::kFloat64 ? 1e-9 : 1e-12;
}

}  // namespace

Suspects count_suspects(const void* data, const Operand& operand, char filler) {
  Suspects found;
  const std::int64_t size = size_of(operand.dtype);
  const auto count = [&]<class... Bits>() {
    ((size == sizeof(Bits)
          ? count_with_best_isa<Bits>(data, operand.shape.elements(),
                                      bits_of_infinity(operand.dtype), filler, &found)
          : void()),
     ...);
  };
  count.operator()<std::int8_t, std::int16_t, std::int32_t, std::int64_t>();
  return found;
}

results::Sketch sketch_of(const void* data, const Operand& operand) {
  results::Sketch sketch{operand.values().shape.elements(), operand.tolerance > 0
                                                                ? operand.tolerance
                                                                : default_tolerance(operand.dtype)};
  ops::with_dtype(operand.dtype, [&]<class T>() {
    for (std::int64_t i = 0; i < sketch.elements;) {
      double sum = 0;
      double squares = 0;
      for (const std::int64_t end = std::min(i + sketch.block_length(), sketch.elements); i < end;
           ++i) {
        const auto value = ops::convert<double>(static_cast<const T*>(data)[i]);
        if (!std::isfinite(value)) {
          ++sketch.not_finite;
          continue;
        }
        sum += results::Sketch::sign_at(static_cast<std::uint64_t>(i)) * value;
        squares += value * value;
      }
      sketch.sums.push_back(sum);
      sketch.norms.push_back(std::sqrt(squares));
    }
  });
  return sketch;
}

}  // namespace opbench::harness
