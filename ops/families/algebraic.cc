#include "opbench/ops/functors/algebraic.h"

#include "opbench/ops/cpu/rsqrt.h"
#include "opbench/ops/families/elementwise.h"
#include "opbench/ops/families/families.h"

namespace opbench::ops {

std::span<const Operator> algebraic_operators() {
  static constexpr auto kOperators = [] {
    auto operators = elementwise<1>(AlgebraicFunctors{});
    for (Operator& op : operators) {
      if (op.info.name == Rsqrt::info.name) use_rsqrt_estimates(op.kernels[0]);
    }
    return operators;
  }();
  return kOperators;
}

}  // namespace opbench::ops
