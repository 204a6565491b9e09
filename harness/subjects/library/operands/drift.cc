#include "harness/subjects/library/operands/drift.h"

#include <algorithm>
#include <cmath>

#include "opbench/ops/convert.h"

namespace opbench::harness {
namespace {

// The number of calls doubles between checks. From inside these bounds, steady growth or decay
// cannot pass all the way through the denormals to zero before the next check.
bool is_steady(const Tensors& tensors) {
  constexpr std::int64_t kLookedAt = 4096;
  for (std::size_t k = 0; k < tensors.outputs.size(); ++k) {
    const Operand& output = tensors.layout.outputs[k];
    if (!is_float(output.dtype)) continue;
    const bool steady = ops::with_dtype(output.dtype, [&]<class T>() {
      const auto* values = static_cast<const T*>(tensors.outputs[k]);
      return std::all_of(values, values + std::min(output.shape.elements(), kLookedAt),
                         [](T value) {
                           const double size = std::fabs(ops::convert<double>(value));
                           return size == 0 || (size > 0x1p-40 && size < 0x1p40);
                         });
    });
    if (!steady) return false;
  }
  return true;
}

}  // namespace

std::int64_t steady_calls(Kernel& kernel, Executor& executor, const Operands& operands,
                          std::int64_t wanted) {
  operands.restore();
  std::int64_t calls = 0;
  while (calls < wanted) {
    const std::int64_t more = std::max<std::int64_t>(calls, 1);
    executor.call(kernel, more);
    if (!is_steady(operands.tensors())) break;
    calls += more;
  }
  return std::max<std::int64_t>(calls, 1);
}

}  // namespace opbench::harness
