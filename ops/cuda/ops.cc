#include "opbench/ops/cuda/ops.h"

#include <algorithm>

#include "opbench/ops/cuda/plans/plans.h"
#include "opbench/ops/families/rules.h"

namespace opbench::ops::cuda {
namespace {

Launches launches_of(Stream stream, const Operator& op, const Call& call) {
  switch (op.family) {
    case Family::kArange:
      return plan_arange(stream, call);
    case Family::kAddN:
      return plan_add_n(stream, call);
    case Family::kBroadcast:
      return plan_broadcast(stream, op, call);
    case Family::kSplit:
      return plan_split(stream, call);
    case Family::kLines:
      return plan_lines(stream, op, call);
    case Family::kTranspose:
      return plan_transpose(stream, call);
    case Family::kMatmul:
      return plan_matmul(stream, call);
    case Family::kElementwise:
      break;
  }
  return plan_elementwise(stream, op, call);
}

}  // namespace

Alignment alignment_of(const Call& call) {
  std::vector<ConstView> tensors(call.inputs.begin(), call.inputs.end());
  for (const Output& output : call.outputs) {
    if (output.request != Request::kNull) tensors.push_back(output);
  }
  const auto offset = [](const ConstView& view) {
    return reinterpret_cast<std::uintptr_t>(view.data) % kVectorBytes;
  };
  if (std::ranges::adjacent_find(tensors, std::not_equal_to(), offset) != tensors.end())
    return Alignment::kMixed;
  const auto is_whole = [&](const ConstView& view) {
    return offset(view) == 0 && view.bytes() % kVectorBytes == 0;
  };
  return std::ranges::all_of(tensors, is_whole) ? Alignment::kAligned : Alignment::kShifted;
}

Plan plan(Stream stream, const Operator& op, const Call& call) {
  return in_name_of(op, call.pass, [&] {
    check_support(op, call);
    return Plan(launches_of(stream, op, call), alignment_of(call));
  });
}

void forward(Stream stream, std::string_view op, const std::vector<ConstView>& inputs,
             const std::vector<Output>& outputs, const std::vector<Scalar>& scalars) {
  plan(stream, find_operator(op), {Pass::kForward, inputs, outputs, scalars}).run();
}

void backward(Stream stream, std::string_view op, const std::vector<ConstView>& inputs,
              const std::vector<Output>& gradients, const std::vector<Scalar>& scalars) {
  plan(stream, find_operator(op), {Pass::kBackward, inputs, gradients, scalars}).run();
}

}  // namespace opbench::ops::cuda
