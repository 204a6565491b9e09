// This measures what the tuner itself costs: its first use, each further kernel, and a decision.

#include <algorithm>
#include <deque>
#include <iostream>

#include <fmt/format.h>

#include "harness/cli/command.h"
#include "harness/pairing/clock.h"
#include "harness/process/subprocess.h"
#include "opbench/ops/host.h"
#include "opbench/ops/ops.h"
#include "results/judge/estimate.h"
#include "results/report/units.h"

namespace opbench {
namespace {

using harness::steady_ns;

constexpr const char* kChild = "first-use";
// A call of this size makes the tuner measure every cost of the machine.
constexpr std::int64_t kElements = 40'000;

// This plans a call of an elementwise operator, and records how long the planning took.
struct Planned {
  Planned(const ops::Engine& engine, const ops::Operator& op, ops::Pass pass, ops::DType dtype,
          std::int64_t elements) {
    const ops::Kernel& kernel = op.kernel(pass, dtype);
    std::vector<ops::Scalar> scalars;
    for (std::size_t k = 0; k < op.info.parameter_count(); ++k)
      scalars.push_back(op.info.parameters[k].example);
    const ops::DType result =
        pass == ops::Pass::kForward ? result_dtype(op, dtype, scalars) : dtype;
    std::vector<ops::ConstView> inputs;
    std::vector<ops::Output> outputs;
    for (std::size_t k = 0; k < kernel.inputs; ++k)
      inputs.push_back(tensors.emplace_back(dtype, ops::Shape{elements}));
    for (std::size_t k = 0; k < kernel.outputs; ++k)
      outputs.emplace_back(tensors.emplace_back(result, ops::Shape{elements}));
    const double start = steady_ns();
    plan = ops::plan(engine, op, {pass, inputs, outputs, scalars});
    ns = steady_ns() - start;
  }

  std::deque<ops::Tensor> tensors;
  std::optional<ops::Plan> plan;
  double ns = 0;
};

Planned plan_relu(const ops::Engine& engine, std::int64_t elements) {
  return {engine, ops::find_operator("relu"), ops::Pass::kForward, ops::DType::kFloat32, elements};
}

void report(const std::string& what, const std::vector<double>& ns) {
  fmt::print("{:<44} median {:>8}, worst {:>8}, of {}\n", what,
             results::format_time(results::median(ns)), results::format_time(std::ranges::max(ns)),
             ns.size());
}

void time_first_uses() {
  std::vector<double> alone(30);
  int spoiled = 0;
  for (double& ns : alone) {
    const std::string output = harness::output_of({"/proc/self/exe", kChild}).value();
    ns = std::stod(output);
    spoiled += output.ends_with(" 0") ? 1 : 0;
  }
  report("the first use, in a fresh process", alone);
  fmt::print("of those, with a spoiled fork: {}\n", spoiled);

  std::vector<double> together(10);
  for (double& ns : together) {
    const double start = steady_ns();
    std::deque<harness::Subprocess> children;
    for (int i = 0; i < 8; ++i)
      children.emplace_back(std::vector<std::string>{"/proc/self/exe", kChild, "quiet"},
                            harness::Subprocess::Options{});
    for (harness::Subprocess& child : children) child.wait();
    ns = steady_ns() - start;
  }
  report("eight such processes at once, start to end", together);
}

void time_kernels(const ops::Engine& engine) {
  std::vector<double> ns;
  for (const ops::Operator* op : ops::catalog()) {
    if (op->family != ops::Family::kElementwise) continue;
    for (const ops::Pass pass : {ops::Pass::kForward, ops::Pass::kBackward}) {
      for (const ops::DType dtype : ops::kDTypes) {
        if (op->kernel(pass, dtype).exists())
          ns.push_back(Planned(engine, *op, pass, dtype, 4096).ns);
      }
    }
  }
  report("each further kernel", ns);
}

void time_decisions(const ops::Engine& engine, std::int64_t elements) {
  constexpr int kCalls = 100'000;
  const Planned call = plan_relu(engine, elements);
  const ops::Workload workload = call.plan->workload();
  std::vector<double> times(30);
  for (double& ns : times) {
    const double start = steady_ns();
    for (int i = 0; i < kCalls; ++i) engine.tuner().choose(workload, engine.team());
    ns = (steady_ns() - start) / kCalls;
  }
  report(fmt::format("a decision, relu at {}", results::format_count(elements)), times);
}

void run(const std::vector<std::string>& words) {
  const ops::Engine engine;
  if (!words.empty()) {
    Planned call = plan_relu(engine, kElements);
    call.plan->run();
    if (words.size() == 1) fmt::print("{} {}\n", call.ns, engine.tuner().profile().forks.size());
    return;
  }
  fmt::print("threads once the engine is made: {}\n", ops::entries_of("/proc/self/task").size());
  time_first_uses();
  plan_relu(engine, kElements);
  time_kernels(engine);
  for (const std::int64_t elements : {784, 16'384, 40'000, 1 << 20})
    time_decisions(engine, elements);
}

}  // namespace
}  // namespace opbench

int main(int argc, char** argv) {
  try {
    opbench::run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "tuner_benchmark: " << error.what() << '\n';
    return 2;
  }
}
