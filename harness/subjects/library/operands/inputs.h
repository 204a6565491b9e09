#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "opbench/layout.h"

namespace opbench::harness {

// The product of two denormals is plain zero, which some processors find quickly. So under
// `--data denormal`, float inputs after the first get this kind, where half of the values are
// uniform.
inline constexpr const char* kHalfDenormal = "half denormal";

// Fills a tensor with one kind of `--data`. The same seed gives the same values, and a shorter
// tensor gets the start of a longer one's.
//
//   uniform   from the operand's range; an integer dtype gets those around it if it holds none
//   zeros     all zero
//   denormal  all denormal, with the signs of the range
//   special   uniform, but one in four is NaN, infinite, zero, the least or the greatest value
//   large     from the square root of the greatest value up to that value, with the range's signs
void fill_input(void* data, const Operand& operand, const std::string& kind, std::uint64_t seed);

// A check also tries these kinds of data, which stay inside the operand's range.
enum class Variety {
  kUniform,
  kZeros,  // This and the next two are uniform unless the range holds 0.
  kDenormal,
  kSmall,  // The values are a thousandth of uniform ones.
  kLowerHalf,
  kUpperHalf,
  kSpecial,   // One in four is 0, 1, -1 or an end of the range.
  kConstant,  // This and the next one show what a large mean does to a small variance.
  kNearlyConstant,
};

void fill_variety(void* data, const Operand& operand, Variety variety, std::uint64_t seed);

// Returns `wanted` random indices below `count`, which are the same every time.
std::vector<std::int64_t> scattered_indices(std::int64_t count, std::int64_t wanted);

// Fills the `position`-th input of an operator with values from its dtype's whole range. The inputs
// start with all combinations of special values, as far as they have room. If `exhaustive`, and
// there is room, an 8- or 16-bit input ends with every bit pattern.
void fill_extreme(void* data, const Operand& operand, std::size_t position, bool exhaustive,
                  std::uint64_t seed);

}  // namespace opbench::harness
