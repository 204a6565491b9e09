#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "results/cases/words.h"

namespace opbench::results {

// Reads "784", "1x3x28x28", "2^20", or a range of lengths that doubles, such as "2^6..2^22".
// Returns the shapes as case names spell them, or throws InputError.
Values parse_shapes(const std::string& text);

// The shape must be spelt as in a case name.
std::vector<std::int64_t> extents_of(const std::string& shape);

}  // namespace opbench::results
