#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/subjects/library/load/tensors.h"

// These functions make and check the patterns of a case's sparse operands.
namespace opbench::harness {

// Gives each sparse input entries at uniformly random places, and each sparse output its room.
void add_patterns(Tensors& tensors, std::uint64_t seed);

// Returns the bytes that an operand's indices and offsets take if it has this many entries.
std::int64_t pattern_bytes(const Operand& operand, std::int64_t entries);

// Returns about `each` stored elements from every sparse input of this shape.
std::vector<std::int64_t> stored_samples(const Tensors& tensors, const Shape& shape,
                                         std::int64_t each);

// Fills the outputs' patterns with invalid values, so that any part left unwritten is noticed.
void spoil_patterns(const Tensors& tensors);

// Returns what is wrong with a pattern that a kernel has written, or empty text.
std::string find_bad_pattern(const Tensors& tensors);

}  // namespace opbench::harness
