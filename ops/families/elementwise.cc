#include "opbench/ops/families/elementwise.h"

#include <algorithm>

#include "opbench/ops/checks.h"
#include "opbench/ops/convert.h"
#include "opbench/ops/cpu/parallel.h"

namespace opbench::ops {
namespace {

Binding binding_of(const Call& call) {
  Binding binding;
  binding.input = binding.output = leading_operand(call).dtype;
  for (std::size_t k = 0; k < call.outputs.size(); ++k) {
    binding.requests[k] = call.outputs[k].request;
  }
  return binding;
}

class ElementwiseTask : public Task {
 public:
  ElementwiseTask(const Kernel& kernel, std::shared_ptr<const void> state, const Call& call,
                  Isa isa)
      : state_(std::move(state)), runner_(kernel, state_.get(), binding_of(call), isa) {
    for (std::size_t k = 0; k < kernel.inputs; ++k) pointers_.in[k] = call.inputs[k].data;
    for (std::size_t k = 0; k < kernel.outputs; ++k) {
      pointers_.out[k] = call.outputs[k].data;
      if (call.outputs[k].request != Request::kNull) count_ = call.outputs[k].shape.elements();
    }
  }

  void run(int threads) override {
    parallel_for(threads, count_, kGrain, [this](std::int64_t begin, std::int64_t end) {
      runner_.run(pointers_, begin, end);
    });
  }

  Workload workload() const override { return {&runner_, count_}; }

 private:
  std::shared_ptr<const void> state_;
  Runner runner_;
  Pointers pointers_;
  std::int64_t count_ = 0;
};

}  // namespace

std::unique_ptr<Task> elementwise_task(const Kernel& kernel, std::shared_ptr<const void> state,
                                       const Call& call, Isa isa) {
  check_counts(call, kernel.inputs, kernel.outputs);
  const ConstView first = leading_operand(call);
  check_dtypes(call, first.dtype, first.dtype);
  check_equal_shapes(call, first.shape);
  check_memory(call);
  return std::make_unique<ElementwiseTask>(kernel, std::move(state), call, isa);
}

std::unique_ptr<Task> bind_elementwise(const Operator& op, const Call& call, Isa isa) {
  const Kernel& kernel = op.kernel(call.pass, leading_operand(call).dtype);
  return elementwise_task(kernel, std::make_shared<std::array<double, kMaxScalars>>(), call, isa);
}

}  // namespace opbench::ops
