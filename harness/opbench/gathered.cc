#include "opbench/gathered.h"

#include <algorithm>

#include "opbench/ops/cpu/gather.h"

namespace opbench {

Gathered::Gathered(Case& request, const ops::Engine& engine) {
  for (std::size_t k = 0; k < request.inputs.size(); ++k) {
    ops::ConstView& input = request.inputs[k];
    if (request.strides[k] == row_major(input.shape)) continue;
    ops::Tensor& copy = copies_.emplace_back(input.dtype, input.shape);
    auto task = gather_task(input.data, request.strides[k], copy, engine.isa());
    // A gather writes only to the copy, so it can be its own twin.
    const auto twin = [&own = *task] { return time_task(own); };
    plans_.push_back(engine.plan(std::move(task), {"gather", Pass::kForward, twin}));
    input = copy;
    request.strides[k] = row_major(input.shape);
  }
  renew();
}

int Gathered::renew() {
  int threads = 1;
  for (ops::Plan& plan : plans_) {
    plan.run();
    threads = std::max(threads, plan.threads_used());
  }
  return threads;
}

Prepared prepare_at_any_strides(const Definition& definition, Case request,
                                const ops::Engine& engine) {
  const auto dense = [](const ops::ConstView& input) { return row_major(input.shape); };
  if (definition.takes_strides ||
      std::ranges::equal(request.strides, request.inputs, {}, {}, dense))
    return definition.prepare(request, engine);
  if (request.device != Device::kCpu) throw Skip("the GPU kernel takes only contiguous inputs");
  const bool has_team = definition.parallel && !definition.has_pool;
  const auto inputs = std::make_shared<Gathered>(
      request, has_team ? engine : engine.with({.mode = ops::Mode::kNever}));
  return {.run =
              [inputs, run = definition.prepare(request, engine).run](std::int64_t iterations) {
                int threads = 1;
                for (std::int64_t i = 0; i < iterations; ++i) {
                  const int copying = inputs->renew();
                  threads = std::max(copying, run(1));
                }
                return threads;
              },
          .route = "gathered"};
}

}  // namespace opbench
