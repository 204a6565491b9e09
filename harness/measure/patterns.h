#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/load/tensors.h"

// The patterns of a case's sparse operands.
namespace opbench::harness {

// Gives each sparse input its entries at seeded, evenly random places, and each sparse output room.
void add_patterns(Tensors& tensors, std::uint64_t seed);

// What an operand's indices and offsets take, with so many entries.
std::int64_t pattern_bytes(const Operand& operand, std::int64_t entries);

// Up to so many elements from each sparse input of this shape, all of them stored ones.
std::vector<std::int64_t> stored_samples(const Tensors& tensors, const Shape& shape,
                                         std::int64_t each);

// Makes the outputs' patterns such that a kernel which leaves any part of one is found out.
void spoil_patterns(const Tensors& tensors);

// What is wrong with a pattern that a kernel has written, if anything.
std::string find_bad_pattern(const Tensors& tensors);

}  // namespace opbench::harness
