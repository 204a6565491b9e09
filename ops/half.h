#pragma once

#include <cstdint>

#include "opbench/ops/portable.h"

namespace opbench::ops {

// The 16-bit floats only store: arithmetic happens in float32. Both round to nearest even, and
// compute every branch before choosing one, so that loops over them vectorise.

struct Float16 {
  std::uint16_t bits = 0;

  Float16() = default;

  OPBENCH_INLINE constexpr explicit Float16(float value) {
    const auto wide = bit_cast<std::int32_t>(value);
    const std::int32_t magnitude = wide & 0x7fffffff;
    const std::int32_t normal = (magnitude - kRebias + 0xfff + ((magnitude >> 13) & 1)) >> 13;
    // At 0.5, float32's last place is worth 2^-24, so the addition does the rounding.
    const std::int32_t denormal =
        bit_cast<std::int32_t>(bit_cast<float>(magnitude) + 0.5F) - 0x3f000000;
    const std::int32_t nan = 0x7e00 | ((magnitude >> 13) & 0x3ff);
    std::int32_t result = magnitude < 0x38800000 ? denormal : normal;
    result = magnitude >= 0x47800000 ? 0x7c00 : result;
    result = magnitude > 0x7f800000 ? nan : result;
    bits = static_cast<std::uint16_t>(result | ((wide >> 16) & 0x8000));
  }

  OPBENCH_INLINE constexpr explicit operator float() const {
    const std::int32_t magnitude = bits & 0x7fff;
    const auto denormal = bit_cast<std::int32_t>(static_cast<float>(magnitude) * 0x1p-24F);
    std::int32_t result = magnitude < 0x400 ? denormal : (magnitude << 13) + kRebias;
    result = magnitude >= 0x7c00 ? result | 0x7f800000 : result;
    // A signalling NaN comes out quiet, as it does from the processor's own conversion.
    result = magnitude > 0x7c00 ? result | 0x400000 : result;
    return bit_cast<float>(static_cast<std::uint32_t>(result) | ((bits & 0x8000U) << 16));
  }

 private:
  static constexpr std::int32_t kRebias = (127 - 15) << 23;
};

struct BFloat16 {
  std::uint16_t bits = 0;

  BFloat16() = default;

  OPBENCH_INLINE constexpr explicit BFloat16(float value) {
    const auto wide = bit_cast<std::uint32_t>(value);
    const std::uint32_t rounded = wide + 0x7fff + ((wide >> 16) & 1);
    const bool is_nan = static_cast<std::int32_t>(wide & 0x7fffffff) > 0x7f800000;
    bits = static_cast<std::uint16_t>((is_nan ? wide | 0x400000 : rounded) >> 16);
  }

  OPBENCH_INLINE constexpr explicit operator float() const {
    return bit_cast<float>(static_cast<std::uint32_t>(bits) << 16);
  }
};

}  // namespace opbench::ops
