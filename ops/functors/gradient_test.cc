#include <cmath>

#include <gtest/gtest.h>

#include "opbench/ops/ops.h"

namespace opbench::ops {
namespace {

using Values = std::vector<double>;

Values call(const Operator& op, Pass pass, const Values& operands, const Engine& engine) {
  Values results(op.kernel(pass, DType::kFloat64).outputs);
  std::vector<ConstView> inputs;
  std::vector<Output> outputs;
  std::vector<Scalar> scalars;
  for (const double& operand : operands) inputs.push_back({&operand, DType::kFloat64, {}});
  for (double& result : results) outputs.emplace_back(View{&result, DType::kFloat64, {}});
  // The scalars differ from the examples, at which some mistakes would not show.
  for (std::size_t k = 0; k < op.info.parameter_count(); ++k)
    scalars.emplace_back(1.37 + 3 * static_cast<double>(k));
  plan(engine, op, {pass, inputs, outputs, scalars}).run();
  return results;
}

TEST(Gradients, AgreeWithFiniteDifferences) {
  const Engine engine({Mode::kNever});
  constexpr double kIncoming = -1.75;
  constexpr double kStep = 1e-6;
  int checked = 0;
  for (const Operator* op : catalog()) {
    if (op->family != Family::kElementwise || op->info.takes == Takes::kNoBackward) continue;
    const Kernel& kernel = op->kernel(Pass::kForward, DType::kFloat64);
    for (int point = 1; point <= 25; ++point) {
      // The steps through the domain are irrational, so they miss its kinks.
      Values x(kernel.inputs);
      for (std::size_t k = 0; k < x.size(); ++k) {
        x[k] = std::lerp(kernel.domains[k].low, kernel.domains[k].high,
                         std::fmod(point * std::sqrt(2.0 + static_cast<double>(k)), 1));
      }
      Values taken{kIncoming};
      if (op->info.takes == Takes::kInput) taken.insert(taken.end(), x.begin(), x.end());
      if (op->info.takes == Takes::kOutput)
        taken.push_back(call(*op, Pass::kForward, x, engine)[0]);
      const Values gradients = call(*op, Pass::kBackward, taken, engine);
      for (std::size_t k = 0; k < x.size(); ++k, ++checked) {
        const auto moved = [&](double step) {
          Values there = x;
          there[k] += step;
          return call(*op, Pass::kForward, there, engine)[0];
        };
        const double expected = kIncoming * (moved(kStep) - moved(-kStep)) / (2 * kStep);
        EXPECT_NEAR(gradients[k], expected, 1e-6 * (1 + std::fabs(expected)))
            << op->info.name << " at " << x[k];
      }
    }
  }
  EXPECT_GT(checked, 1500);
}

}  // namespace
}  // namespace opbench::ops
