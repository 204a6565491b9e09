#include "opbench/ops/families/elementwise.h"

#include <algorithm>

#include "opbench/ops/checks.h"
#include "opbench/ops/convert.h"
#include "opbench/ops/cpu/parallel.h"
#include "opbench/ops/families/rules.h"
#include "opbench/ops/promotion.h"

namespace opbench::ops {
namespace {

// The state has the layout of WithScalars.
template <class T>
std::shared_ptr<const void> make_state(const Info& info, DType dtype,
                                       std::span<const Scalar> scalars) {
  const auto state = std::make_shared<std::array<T, kMaxScalars>>();
  for (std::size_t k = 0; k < scalars.size(); ++k) {
    const Scalar& s = scalars[k];
    if constexpr (std::is_integral_v<T>) {
      if (info.scalars == Scalars::kCompared) {
        const auto threshold = Threshold<T>::of(s);
        (*state)[2 * k] = threshold.nearest;
        (*state)[2 * k + 1] = threshold.side;
        continue;
      }
    }
    const auto as = [&]<class Stored>() {
      return convert<T>(s.is_integer() ? convert<Stored>(s.integer()) : convert<Stored>(s.real()));
    };
    (*state)[k] = with_dtype(info.promotes() ? dtype_of<T>() : native_of(dtype), as);
  }
  return state;
}

class ElementwiseTask : public Task {
 public:
  ElementwiseTask(const Kernel& kernel, std::shared_ptr<const void> state, const Call& call,
                  const Binding& binding, Isa isa)
      : state_(std::move(state)), runner_(kernel, state_.get(), binding, isa) {
    for (std::size_t k = 0; k < kernel.inputs; ++k) pointers_.in[k] = call.inputs[k].data;
    for (std::size_t k = 0; k < kernel.outputs; ++k) {
      pointers_.out[k] = call.outputs[k].data;
      if (binding.requests[k] != Request::kNull) count_ = call.outputs[k].shape.elements();
    }
    // What is written in place is in the cache already.
    const auto is_an_input = [&](const void* out) {
      return out != nullptr && std::ranges::count(pointers_.in, out) > 0;
    };
    streams_ = count_ * runner_.element_bytes() >= kStreamingBytes &&
               std::ranges::none_of(pointers_.out, is_an_input);
  }

  void run(int threads) override {
    parallel_for(
        threads, count_, kGrain,
        [this](std::int64_t begin, std::int64_t end) {
          streams_ ? runner_.stream(pointers_, begin, end) : runner_.run(pointers_, begin, end);
        },
        team());
  }

  Workload workload() const override { return {&runner_, count_}; }

  LoopCall as_one_call() const override {
    if (streams_ || !runner_.is_one_call(count_)) return {};
    return {runner_.loop(), runner_.state(), pointers_, count_};
  }

 private:
  std::shared_ptr<const void> state_;
  Runner runner_;
  Pointers pointers_;
  std::int64_t count_ = 0;
  bool streams_ = false;
};

Binding check(const Kernel& kernel, const Call& call, DType output) {
  check_counts(call, kernel.inputs, kernel.outputs);
  const ConstView first = leading_operand(call);
  check_dtypes(call, first.dtype, output);
  check_equal_shapes(call, first.shape);
  check_memory(call);
  Binding binding{first.dtype, output};
  for (std::size_t k = 0; k < kernel.outputs; ++k) binding.requests[k] = call.outputs[k].request;
  return binding;
}

}  // namespace

std::unique_ptr<Task> elementwise_task(const Kernel& kernel, std::shared_ptr<const void> state,
                                       const Call& call, Isa isa) {
  const Binding binding = check(kernel, call, leading_operand(call).dtype);
  return std::make_unique<ElementwiseTask>(kernel, std::move(state), call, binding, isa);
}

ElementwiseCall check_elementwise(const Operator& op, const Call& call) {
  const DType dtype = leading_operand(call).dtype;
  const Promotion promotion = promote(op.info, call.pass, dtype, call.scalars);
  const Kernel& kernel = op.kernel(call.pass, promotion.kernel);
  if (promotion.output != dtype && !call.outputs.empty() &&
      call.outputs[0].request == Request::kInplace) {
    throw Error("cannot work in place: an input of " + std::string(name_of(dtype)) + " gives " +
                std::string(name_of(promotion.output)));
  }
  Binding binding = check(kernel, call, promotion.output);
  for (std::size_t k = 0; call.pass == Pass::kBackward && k < op.info.passed_gradients; ++k) {
    if (call.outputs[k].data == call.inputs[0].data && binding.requests[k] != Request::kAdd) {
      binding.requests[k] = Request::kNull;
    }
  }
  auto state = with_dtype(kernel.compute,
                          [&]<class T>() { return make_state<T>(op.info, dtype, call.scalars); });
  return {promotion.kernel, binding, std::move(state)};
}

std::unique_ptr<Task> bind_elementwise(const Operator& op, const Call& call, Isa isa) {
  const auto [kernel, binding, scalars] = check_elementwise(op, call);
  return std::make_unique<ElementwiseTask>(op.kernel(call.pass, kernel), scalars, call, binding,
                                           isa);
}

}  // namespace opbench::ops
