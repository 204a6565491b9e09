#include "opbench/ops/functors/algebraic.h"

#include "opbench/ops/cpu/rsqrt.h"
#include "opbench/ops/families/elementwise.h"
#include "opbench/ops/families/families.h"

namespace opbench::ops {

std::span<const Operator> algebraic_operators() {
  static constexpr auto kOperators = elementwise<1>(AlgebraicFunctors{});
  return kOperators;
}

}  // namespace opbench::ops
