#include "opbench/ops/graph/graph.h"

namespace opbench::ops {
namespace {

// A malformed node is left for planning to refuse, under its own name.
bool is(const Graph::Node& node, std::string_view op) {
  return node.op != nullptr && node.op->info.name == op && node.inputs.size() == 1 &&
         node.scalars.size() == 1;
}

}  // namespace

Graph fuse(const Graph& graph) {
  std::vector<Graph::Node> nodes = graph.nodes();
  const std::vector<std::size_t> uses = graph.uses();
  std::vector<bool> is_absorbed(nodes.size());
  for (Graph::Node& product : nodes) {
    if (!is(product, "mul_scalar")) continue;
    const Graph::Value value = product.inputs[0];
    const Graph::Node& power = nodes[value];
    if (!is(power, "power_scalar") || uses[value] != 1) continue;
    is_absorbed[value] = true;
    product = {
        &find_operator("pow_mul_scalar"), power.inputs, {power.scalars[0], product.scalars[0]}};
  }

  Graph fused;
  std::vector<Graph::Value> renamed(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (is_absorbed[i]) continue;
    auto& [op, inputs, scalars] = nodes[i];
    for (Graph::Value& value : inputs) value = renamed[value];
    renamed[i] = op == nullptr ? fused.input() : fused.apply(op->info.name, inputs, scalars);
  }
  for (const Graph::Value value : graph.outputs()) fused.output(renamed[value]);
  return fused;
}

}  // namespace opbench::ops
