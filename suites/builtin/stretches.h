#pragma once

#include <array>
#include <string>

#include <opbench/definition.h>

namespace opbench::builtin {

// Returns the shapes of a broadcast operator's inputs, from the result's and a pattern such as
// "MKL+M1L". The result is first folded into three axes, M, K and L: surplus leading axes are
// merged, and missing ones are made by factoring. Throws std::invalid_argument for a bad pattern.
std::array<Shape, 2> stretched_shapes(const Shape& result, const std::string& pattern);

// Returns the most nearly square matrix with that many elements.
Shape as_matrix(std::int64_t elements);

}  // namespace opbench::builtin
