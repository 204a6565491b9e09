#include <algorithm>
#include <vector>

#include "opbench/ops/checks.h"
#include "opbench/ops/cpu/parallel.h"
#include "opbench/ops/families/composite.h"
#include "opbench/ops/families/rules.h"

namespace opbench::ops {
namespace {

// Sums the inputs and hands the sum to every output: forward there is one output, and backward one
// input. A chunk is summed before any of it is stored, so an output may be any input.
class AddNTask : public Task {
 public:
  AddNTask(const Kernel& add, const Call& call, Isa isa)
      : dtype_(call.inputs[0].dtype),
        count_(call.inputs[0].shape.elements()),
        chunk_(kChunkBytes / size_of(add.compute)),
        native_(add.compute == dtype_),
        adder_(add, &kNoScalars, {add.compute, add.compute}, isa),
        like_(add, &kNoScalars, {dtype_, dtype_}, isa),
        load_(find_conversion(add.compute, dtype_, isa)) {
    for (const ConstView& input : call.inputs) inputs_.push_back(input.data);
    for (const Output& output : call.outputs) {
      const bool is_copy_of_itself =
          inputs_.size() == 1 && output.data == inputs_[0] && output.request != Request::kAdd;
      if (output.request == Request::kNull || is_copy_of_itself) continue;
      outputs_.emplace_back(output.data, find_store(dtype_, add.compute, output.request, isa));
    }
    if (outputs_.empty()) count_ = 0;
    first_request_ = static_cast<std::uint32_t>(call.outputs[0].request);
    direct_ = native_ && inputs_.size() > 1 && call.outputs[0].request != Request::kAdd;
  }

  void run(int threads) override {
    parallel_for(
        threads, count_, kGrain,
        [this](std::int64_t begin, std::int64_t end) {
          for (; begin < end; begin += chunk_)
            run_chunk(begin * size_of(dtype_), std::min(chunk_, end - begin));
        },
        team());
  }

  // An addition moves three tensors.
  Workload workload() const override {
    const std::int64_t operands = std::ssize(inputs_) + std::ssize(outputs_);
    return {&like_, count_, static_cast<double>(operands) / 3,
            length_class(operands) << 8 | first_request_};
  }

 private:
  void run_chunk(std::int64_t offset, std::int64_t count) const {
    Chunk sum;
    Chunk term;
    const auto fetch = [&](std::size_t k, Chunk& scratch, bool as_it_lies) -> const void* {
      if (as_it_lies) return advance(inputs_[k], offset);
      load_(&scratch, advance(inputs_[k], offset), count);
      return &scratch;
    };
    const void* so_far = fetch(0, sum, native_ && inputs_.size() > 1);
    for (std::size_t k = 1; k < inputs_.size(); ++k, so_far = &sum) {
      void* to = direct_ && k + 1 == inputs_.size() ? advance(outputs_[0].first, offset) : &sum;
      adder_.run({{so_far, fetch(k, term, native_)}, {to}}, 0, count);
    }
    if (direct_) return;
    for (const auto& [data, store] : outputs_) store(advance(data, offset), &sum, count);
  }

  DType dtype_;
  std::int64_t count_;
  std::int64_t chunk_;
  bool native_;
  bool direct_ = false;  // The last addition writes the output itself.
  std::uint32_t first_request_ = 0;
  Runner adder_;
  Runner like_;
  Transfer load_;
  std::vector<const void*> inputs_;
  std::vector<std::pair<void*, Transfer>> outputs_;
};

}  // namespace

void check_add_n(const Call& call) {
  const bool forward = call.pass == Pass::kForward;
  check_counts(call, forward ? std::max<std::size_t>(call.inputs.size(), 1) : 1,
               forward ? 1 : std::max<std::size_t>(call.outputs.size(), 1));
  const ConstView& first = call.inputs[0];
  check_dtypes(call, first.dtype, first.dtype);
  check_equal_shapes(call, first.shape);
  check_memory(call);
}

std::unique_ptr<Task> bind_add_n(const Operator& op, const Call& call, Isa isa) {
  check_add_n(call);
  return std::make_unique<AddNTask>(op.kernel(Pass::kForward, call.inputs[0].dtype), call, isa);
}

}  // namespace opbench::ops
