#pragma once

#include <string_view>
#include <vector>

#include "opbench/ops/shape.h"

namespace opbench::harness {

// "784", "1x3x28x28" or "2^20". Both functions throw InputError.
ops::Shape parse_shape(std::string_view text);

// A shape, or a range of lengths that doubles, such as "2^6..2^22".
std::vector<ops::Shape> parse_shapes(std::string_view text);

}  // namespace opbench::harness
