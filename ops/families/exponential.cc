#include "opbench/ops/functors/exponential.h"

#include "opbench/ops/families/elementwise.h"
#include "opbench/ops/families/families.h"

namespace opbench::ops {

std::span<const Operator> exponential_operators() {
  static constexpr auto kOperators = elementwise<1>(ExponentialFunctors{});
  return kOperators;
}

}  // namespace opbench::ops
