#include "opbench/ops/sparse/ops.h"

#include <algorithm>
#include <optional>

namespace opbench::ops::sparse {
namespace {

Route apply(const Engine& engine, const Operator& op, Pass pass, const Inputs& inputs,
            const std::vector<Target>& targets, const std::vector<Scalar>& scalars) {
  std::vector<ConstView> views;
  std::vector<Output> outputs;
  StoredCall call{{}, {}, std::vector<Room>(targets.size())};
  for (const StoredTensor& input : inputs) {
    views.push_back(input.view());
    call.patterns.push_back(input.pattern());
  }
  for (const Target& target : targets) outputs.emplace_back(target.tensor.view(), target.request);
  call.operands = {pass, views, outputs, scalars};
  check_call(op, call);
  const Inference inference = infer_storage(op, call);

  // Only a dense result goes straight into a dense target.
  std::vector<std::optional<Draft>> drafts(targets.size());
  for (std::size_t k = 0; k < targets.size(); ++k) {
    const StoredTensor& tensor = targets[k].tensor;
    if (targets[k].request == Request::kNull ||
        (inference.output == Storage::kDense && tensor.storage() == Storage::kDense))
      continue;
    Draft& draft = drafts[k].emplace(tensor.dtype(), tensor.shape(), inference.output,
                                     room_needed(op, call, k));
    outputs[k] = draft.view();
    call.rooms[k] = draft.room();
  }
  plan(engine, op, call).run();

  for (std::size_t k = 0; k < targets.size(); ++k) {
    if (!drafts[k]) continue;
    StoredTensor& tensor = targets[k].tensor;
    StoredTensor result = drafts[k]->finish();
    if (targets[k].request == Request::kAdd) {
      forward(engine, "add", {tensor, result}, {tensor});
    } else {
      tensor = std::move(result);
    }
  }
  return inference.route;
}

}  // namespace

Route forward(const Engine& engine, std::string_view op, const Inputs& inputs,
              const std::vector<Target>& outputs, const std::vector<Scalar>& scalars) {
  return apply(engine, find_operator(op), Pass::kForward, inputs, outputs, scalars);
}

Route backward(const Engine& engine, std::string_view op, const Inputs& inputs,
               const std::vector<Target>& gradients, const std::vector<Scalar>& scalars) {
  return apply(engine, find_operator(op), Pass::kBackward, inputs, gradients, scalars);
}

}  // namespace opbench::ops::sparse
