#include <algorithm>

#include "opbench/ops/checks.h"
#include "opbench/ops/onednn/dispatch.h"

namespace opbench::ops::onednn {

std::string ineligibility(const Operator& op, const Call& call) {
  const ConstView first = leading_operand(call);
  const std::size_t rank = first.shape.rank();
  if (op.info.primitive == ops::Primitive::kSum) {
    if (first.dtype != DType::kFloat32 && first.dtype != DType::kBFloat16)
      return "oneDNN adds only float32 and bfloat16";
    if (rank < 1 || rank > 4) return "oneDNN adds only tensors of 1 to 4 axes";
  } else if (op.info.primitive == ops::Primitive::kPower && call.pass == Pass::kForward) {
    if (first.dtype != DType::kFloat32) return "oneDNN raises only float32 to a power";
    if (rank < 1 || rank > 6 || first.shape.elements() == 0)
      return "oneDNN raises only non-empty tensors of 1 to 6 axes";
  } else {
    return "oneDNN takes only add, and the forward pass of power_scalar and pow_mul_scalar";
  }
  return std::ranges::count(call.outputs, Request::kAdd, &Output::request) > 0
             ? "oneDNN does not take the add request"
             : "";
}

}  // namespace opbench::ops::onednn
