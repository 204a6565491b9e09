#pragma once

#include "opbench/ops/cuda/kernels/primitives.h"

// These functions move elements within a vector's registers. None indexes the registers by a
// run-time value, which would spill them to memory.
namespace opbench::ops::cuda {

template <class T>
inline constexpr int kLanes = kVectorBytes / sizeof(T);

// This holds as many numbers as a vector of T has elements.
template <class Number, class T>
using Lanes = std::array<Number, kLanes<T>>;

template <class T>
using BitsOf = std::conditional_t<sizeof(T) <= 2,
                                  std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>,
                                  std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;

template <class T>
OPBENCH_DEVICE T lane_of(const Pack& pack, std::size_t lane) {
  const std::size_t byte = lane * sizeof(T);
  if constexpr (sizeof(T) == 8) {
    return bit_cast<T>(std::uint64_t{pack[byte / 4 + 1]} << 32 | pack[byte / 4]);
  } else {
    return bit_cast<T>(static_cast<BitsOf<T>>(pack[byte / 4] >> byte % 4 * 8));
  }
}

// The lane must hold zero.
template <class T>
OPBENCH_DEVICE void set_lane(Pack& pack, std::size_t lane, T element) {
  const std::size_t byte = lane * sizeof(T);
  const auto bits = bit_cast<BitsOf<T>>(element);
  pack[byte / 4] |= static_cast<std::uint32_t>(bits) << byte % 4 * 8;
  if constexpr (sizeof(T) == 8) pack[byte / 4 + 1] = static_cast<std::uint32_t>(bits >> 32);
}

template <class T>
OPBENCH_DEVICE Pack splat(T element) {
  Pack pack{};
  OPBENCH_UNROLLED
  for (std::size_t lane = 0; lane < kLanes<T>; ++lane) set_lane(pack, lane, element);
  return pack;
}

// Returns the lanes of `low` from `shift` on, then those of `high`. `shift` is less than a vector.
template <class T>
OPBENCH_DEVICE Pack realign(const Pack& low, const Pack& high, int shift) {
  const unsigned bytes = static_cast<unsigned>(shift) * unsigned{sizeof(T)};
  std::array<std::uint32_t, 8> words{low[0],  low[1],  low[2],  low[3],
                                     high[0], high[1], high[2], high[3]};
  OPBENCH_UNROLLED
  for (std::size_t k = 0; k < 6; ++k) words[k] = (bytes & 8) != 0 ? words[k + 2] : words[k];
  OPBENCH_UNROLLED
  for (std::size_t k = 0; k < 5; ++k) words[k] = (bytes & 4) != 0 ? words[k + 1] : words[k];
  Pack pack;
  OPBENCH_UNROLLED
  for (std::size_t k = 0; k < 4; ++k)
    pack[k] = sizeof(T) < 4 ? funnel(words[k], words[k + 1], bytes % 4 * 8) : words[k];
  return pack;
}

// Returns the lanes of `early` before `lane`, and those of `late` from there on.
template <class T>
OPBENCH_DEVICE Pack splice(const Pack& early, const Pack& late, int lane) {
  Pack pack;
  OPBENCH_UNROLLED
  for (std::size_t k = 0; k < 4; ++k) {
    const int bits = 8 * (lane * int{sizeof(T)} - 4 * static_cast<int>(k));
    const std::uint32_t mask = bits <= 0 ? 0 : bits >= 32 ? ~0U : (1U << bits) - 1;
    pack[k] = (early[k] & mask) | (late[k] & ~mask);
  }
  return pack;
}

}  // namespace opbench::ops::cuda
