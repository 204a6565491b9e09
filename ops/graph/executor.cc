#include <algorithm>

#include "opbench/ops/checks.h"
#include "opbench/ops/families/rules.h"
#include "opbench/ops/graph/graph.h"

namespace opbench::ops {
namespace {

void check_operands(const Graph& graph, const Call& call) {
  try {
    const auto inputs = std::ranges::count(graph.nodes(), nullptr, &Graph::Node::op);
    check_counts(call, static_cast<std::size_t>(inputs), graph.outputs().size());
    check_memory(call);
  } catch (const Error& error) {
    throw Error(std::string("the graph: ") + error.what());
  }
}

Tensor result_of(const Graph::Node& node, const std::vector<ConstView>& inputs) {
  return in_name_of(*node.op, Pass::kForward, [&] {
    const bool broadcasts = node.op->family == Family::kBroadcast && inputs.size() == 2;
    return Tensor(result_dtype(*node.op, inputs[0].dtype, node.scalars),
                  broadcasts ? broadcast_shape(inputs[0].shape, inputs[1].shape) : inputs[0].shape);
  });
}

// An in-place output may be a graph input that its own step does not read, so it is just written.
Output as_written(Output output) {
  if (output.request == Request::kInplace) output.request = Request::kWrite;
  return output;
}

}  // namespace

// A node writes the caller's tensor itself, unless something is yet to read its result or what that
// tensor holds. Then the result is copied there last.
GraphPlan::GraphPlan(const Engine& engine, const Graph& graph, const std::vector<ConstView>& inputs,
                     const std::vector<Output>& outputs) {
  check_operands(graph, {Pass::kForward, inputs, outputs});
  const std::vector<std::size_t> uses = graph.uses();
  std::vector<ConstView> values;
  std::vector<bool> is_written(outputs.size());
  auto next_input = inputs.begin();
  for (const Graph::Node& node : graph.nodes()) {
    if (node.op == nullptr) {
      values.push_back(*next_input++);
      continue;
    }
    std::vector<ConstView> operands;
    for (const Graph::Value input : node.inputs) operands.push_back(values[input]);
    const Graph::Value value = values.size();
    const auto k = static_cast<std::size_t>(std::ranges::find(graph.outputs(), value) -
                                            graph.outputs().begin());
    const bool is_direct = k < outputs.size() && uses[value] == 1 &&
                           (&node == &graph.nodes().back() ||
                            std::ranges::count(inputs, outputs[k].data, &ConstView::data) == 0);
    if (is_direct) is_written[k] = true;
    const Output result =
        is_direct ? as_written(outputs[k]) : intermediates_.emplace_back(result_of(node, operands));
    steps_.push_back(
        plan(engine, *node.op, {Pass::kForward, operands, {&result, 1}, node.scalars}));
    values.push_back(result);
  }
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    if (is_written[k]) continue;
    const Output result = as_written(outputs[k]);
    steps_.push_back(plan(engine, find_operator("identity"),
                          {Pass::kForward, {&values[graph.outputs()[k]], 1}, {&result, 1}}));
  }
}

}  // namespace opbench::ops
