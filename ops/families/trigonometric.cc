#include "opbench/ops/functors/trigonometric.h"

#include "opbench/ops/families/elementwise.h"
#include "opbench/ops/families/families.h"

namespace opbench::ops {

std::span<const Operator> trigonometric_operators() {
  static constexpr auto kOperators = elementwise<1>(TrigonometricFunctors{});
  return kOperators;
}

}  // namespace opbench::ops
