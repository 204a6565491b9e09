#pragma once

#include <string_view>
#include <vector>

#include "opbench/ops/ops.h"

// A graph chains forward passes over dense tensors. Misuse throws Error.
namespace opbench::ops {

class Graph {
 public:
  using Value = std::size_t;  // A value is the number of the node that gives it.

  struct Node {
    const Operator* op = nullptr;  // It is null for an input of the graph.
    std::vector<Value> inputs = {};
    std::vector<Scalar> scalars = {};
  };

  Value input();

  // The operator must take tensors, and give one.
  Value apply(std::string_view op, std::vector<Value> inputs, std::vector<Scalar> scalars = {});

  // Makes an operator's result the graph's next output.
  void output(Value value);

  // Each node comes after its inputs.
  const std::vector<Node>& nodes() const { return nodes_; }
  const std::vector<Value>& outputs() const { return outputs_; }

  // Returns how often each value is a node's input or the graph's output.
  std::vector<std::size_t> uses() const;

 private:
  void check(Value value) const;

  std::vector<Node> nodes_;
  std::vector<Value> outputs_;
};

// Replaces each power_scalar whose only use is a mul_scalar with pow_mul_scalar. No result changes.
Graph fuse(const Graph& graph);

// A GraphPlan is a checked graph with memory for its intermediates. The tensors must outlive it.
class GraphPlan {
 public:
  // Outputs keep their requests, and any may be exactly an input.
  GraphPlan(const Engine& engine, const Graph& graph, const std::vector<ConstView>& inputs,
            const std::vector<Output>& outputs);

  void run() {
    for (Plan& step : steps_) step.run();
  }

  const std::vector<Plan>& steps() const { return steps_; }

 private:
  std::vector<Tensor> intermediates_;
  std::vector<Plan> steps_;
};

}  // namespace opbench::ops
