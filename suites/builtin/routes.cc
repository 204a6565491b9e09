#include "suites/builtin/routes.h"

#include <algorithm>
#include <stdexcept>

#include "opbench/ops/graph/graph.h"
#include "opbench/ops/onednn/dispatch.h"
#include "opbench/ops/sparse/plan.h"

namespace opbench::builtin {
namespace {

Prepared prepare_unfused(const Case& request, const ops::Call& call, const ops::Engine& engine) {
  ops::Graph graph;
  const auto power = graph.apply("power_scalar", {graph.input()}, {call.scalars[0]});
  graph.output(graph.apply("mul_scalar", {power}, {call.scalars[1]}));
  const auto plan =
      std::make_shared<ops::GraphPlan>(engine, graph, request.inputs, request.outputs);
  return {.run =
              [plan](std::int64_t iterations) {
                for (std::int64_t i = 0; i < iterations; ++i) plan->run();
                return std::ranges::max_element(plan->steps(), {}, &ops::Plan::threads_used)
                    ->threads_used();
              },
          .route = "unfused"};
}

// A oneDNN that was built in and has gone missing is an error. Any other reason is a skip.
[[noreturn]] void refuse(const std::string& reason, const ops::Settings& settings) {
  if (ops::onednn::is_built() && *settings.onednn && reason == ops::onednn::absence())
    throw std::runtime_error(reason + "; install it, or set OPBENCH_ONEDNN=off");
  throw Skip(reason);
}

}  // namespace

std::vector<std::string> backends_of(const ops::Operator& op) {
  std::vector<std::string> backends{"native", "auto"};
  const ops::ConstView typical{nullptr, DType::kFloat32, {1}};
  if (ops::onednn::ineligibility(op, {Pass::kForward, {&typical, 1}, {}}).empty())
    backends.emplace_back("onednn");
  if (op.info.name == "pow_mul_scalar") backends.emplace_back("unfused");
  return backends;
}

Prepared prepare_on_cpu(const ops::Operator& op, const Case& request, const ops::Call& call,
                        const ops::Engine& engine) {
  if (request.backend == "unfused") return prepare_unfused(request, call, engine);
  ops::Settings settings = engine.settings();
  if (request.backend == "auto") settings.backend = ops::Backend::kAuto;
  if (request.backend == "onednn") {
    if (const std::string reason = ops::onednn::objection(engine, op, call); !reason.empty())
      refuse(reason, settings);
    settings.backend = ops::Backend::kOneDnn;
  }
  if (op.family == ops::Family::kMatmul && !ops::onednn::absence().empty())
    refuse(ops::onednn::absence(), settings);
  const bool is_dense = std::ranges::none_of(request.patterns, &ops::Pattern::is_sparse);
  return prepare_plan(is_dense
                          ? plan(engine.with(settings), op, call)
                          : ops::sparse::plan(engine, op, {call, request.patterns, request.rooms}),
                      engine);
}

}  // namespace opbench::builtin
