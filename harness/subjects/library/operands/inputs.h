#pragma once

#include <cstdint>

#include "opbench/layout.h"

namespace opbench::harness {

// Fills a tensor with values from the operand's range. The same seed gives the same values, and a
// shorter tensor gets the start of a longer one's. An integer dtype gets the integers in the range,
// or those around it if it holds none.
void fill_typical(void* data, const Operand& operand, std::uint64_t seed);

// Fills the `position`-th input of an operator with values from its dtype's whole range. The inputs
// start with all combinations of special values, as far as they have room. If `exhaustive`, and
// there is room, an 8- or 16-bit input ends with every bit pattern.
void fill_extreme(void* data, const Operand& operand, std::size_t position, bool exhaustive,
                  std::uint64_t seed);

}  // namespace opbench::harness
