#include "opbench/ops/graph/graph.h"

namespace opbench::ops {

Graph::Value Graph::input() {
  nodes_.emplace_back();
  return nodes_.size() - 1;
}

Graph::Value Graph::apply(std::string_view op, std::vector<Value> inputs,
                          std::vector<Scalar> scalars) {
  const Operator& found = find_operator(op);
  if (inputs.empty() || found.family == Family::kSplit ||
      found.kernel(Pass::kForward, DType::kFloat32).outputs != 1)
    throw Error(std::string(op) + ": a node of a graph must take tensors, and give one");
  if (found.family == Family::kLines || found.family == Family::kTranspose ||
      found.family == Family::kMatmul)
    throw Error(std::string(op) + ": a node of a graph must work element by element");
  for (const Value value : inputs) check(value);
  nodes_.push_back({&found, std::move(inputs), std::move(scalars)});
  return nodes_.size() - 1;
}

void Graph::output(Value value) {
  check(value);
  if (nodes_[value].op == nullptr)
    throw Error("an input of a graph is no output; apply identity to it");
  outputs_.push_back(value);
}

std::vector<std::size_t> Graph::uses() const {
  std::vector<std::size_t> counts(nodes_.size());
  for (const Value value : outputs_) ++counts[value];
  for (const Node& node : nodes_) {
    for (const Value value : node.inputs) ++counts[value];
  }
  return counts;
}

void Graph::check(Value value) const {
  if (value >= nodes_.size()) throw Error("the graph has no value " + std::to_string(value));
}

}  // namespace opbench::ops
