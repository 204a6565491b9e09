#include "opbench/ops/functors/scalar.h"

#include "opbench/ops/families/elementwise.h"
#include "opbench/ops/families/families.h"

namespace opbench::ops {

std::span<const Operator> scalar_operators() {
  static constexpr auto kOperators = elementwise<1>(ScalarFunctors{});
  return kOperators;
}

}  // namespace opbench::ops
