#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "results/cases/words.h"

namespace opbench::results {

// Reads "784", "1x3x28x28" or "2^20". Any extent may be a range that doubles, as in "64x2^6..2^10".
// Returns the shapes as case names spell them, or throws InputError.
Values parse_shapes(const std::string& text);

// Returns every shape that takes one extent from each list. Throws InputError if they are too many.
Values shapes_of(const std::vector<std::vector<std::int64_t>>& axes);

// The shape must be spelt as in a case name.
std::vector<std::int64_t> extents_of(const std::string& shape);

}  // namespace opbench::results
