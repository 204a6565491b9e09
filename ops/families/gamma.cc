#include "opbench/ops/functors/gamma.h"

#include "opbench/ops/families/elementwise.h"
#include "opbench/ops/families/families.h"

namespace opbench::ops {

std::span<const Operator> gamma_operators() {
  static constexpr auto kOperators = elementwise<1>(GammaFunctors{});
  return kOperators;
}

}  // namespace opbench::ops
