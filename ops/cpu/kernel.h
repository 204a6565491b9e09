#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "opbench/ops/cpu/isa.h"
#include "opbench/ops/dtype.h"
#include "opbench/ops/functors/body.h"

namespace opbench::ops {

// Loops work in whole blocks of this many bytes. With no scalar remainder, an element's result
// cannot depend on where it lies.
inline constexpr std::int64_t kBlockBytes = 64;

struct Pointers {
  std::array<const void*, kMaxInputs> in{};
  std::array<void*, kMaxOutputs> out{};
};

// Overwrites `count` elements, a whole number of blocks. An output may be exactly an input.
// `state` holds the scalars, or a user's function object.
using Loop = void (*)(const void* state, const Pointers& pointers, std::int64_t count);

// A kernel is one pass of an elementwise operator, for one dtype.
struct Kernel {
  std::array<Loop, kIsaCount> loops{};
  DType compute = DType::kFloat32;  // The loops read and write this dtype.
  std::size_t inputs = 0;
  std::size_t outputs = 0;
  std::array<Domain, kMaxInputs> domains{};
  // This loop calls the function for one element at a time. Only the linear policy times it.
  Loop scalar_loop = nullptr;
  // These optional loops work on a 16-bit float as it is stored.
  std::array<Loop, kIsaCount> narrow_loops{};
  // If this is set, `loops` also take a ragged count of more than a block. They then let the last
  // block overlap the one before it.
  bool overlaps = false;

  constexpr bool exists() const { return outputs > 0; }
};

using KernelTable = std::array<Kernel, kDTypes.size()>;

}  // namespace opbench::ops
