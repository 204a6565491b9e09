#include "opbench/ops/functors/unary.h"

#include "opbench/ops/families/elementwise.h"
#include "opbench/ops/families/families.h"

namespace opbench::ops {

std::span<const Operator> unary_operators() {
  static constexpr auto kOperators = elementwise<1>(UnaryFunctors{});
  return kOperators;
}

}  // namespace opbench::ops
