#include "opbench/ops/functors/binary.h"

#include "opbench/ops/families/elementwise.h"
#include "opbench/ops/families/families.h"

namespace opbench::ops {

std::span<const Operator> binary_operators() {
  static constexpr auto kOperators = elementwise<2>(BinaryFunctors{});
  return kOperators;
}

}  // namespace opbench::ops
