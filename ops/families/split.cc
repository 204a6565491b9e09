#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "opbench/ops/checks.h"
#include "opbench/ops/cpu/parallel.h"
#include "opbench/ops/error.h"
#include "opbench/ops/families/composite.h"
#include "opbench/ops/families/rules.h"
#include "opbench/ops/ops.h"

namespace opbench::ops {
namespace {

// Forward copies the runs out of the whole tensor, and backward into it.
class SplitTask : public Task {
 public:
  SplitTask(const Kernel& identity, const Call& call, std::int64_t count, std::int64_t run, Isa isa)
      : forward_(call.pass == Pass::kForward),
        size_(size_of(call.inputs[0].dtype)),
        count_(count),
        run_(run),
        slices_(std::max(call.inputs.size(), call.outputs.size())),
        outputs_(call.outputs.begin(), call.outputs.end()),
        copier_(identity, &kNoScalars, {call.inputs[0].dtype, call.inputs[0].dtype}, isa),
        adder_(identity, &kNoScalars, {call.inputs[0].dtype, call.inputs[0].dtype, {Request::kAdd}},
               isa) {
    for (const ConstView& input : call.inputs) inputs_.push_back(input.data);
  }

  void run(int threads) override {
    parallel_for(
        threads, count_, kGrain, [this](std::int64_t begin, std::int64_t end) { move(begin, end); },
        team());
  }

  // A run costs about as much to start as copying 256 bytes does.
  Workload workload() const override {
    return {outputs_[0].request == Request::kAdd ? &adder_ : &copier_, count_,
            1 + 256 / static_cast<double>(std::max<std::int64_t>(run_, 1) * size_),
            length_class(run_)};
  }

 private:
  void move(std::int64_t begin, std::int64_t end) const {
    const auto turn = static_cast<std::size_t>(begin / run_);
    std::size_t slice = turn % slices_;
    std::int64_t row = static_cast<std::int64_t>(turn / slices_) * run_;
    for (std::int64_t done = begin % run_; begin < end; done = 0) {
      const std::int64_t count = std::min(run_ - done, end - begin);
      const Output& output = outputs_[forward_ ? slice : 0];
      if (output.request != Request::kNull) {
        const void* from =
            advance(inputs_[forward_ ? 0 : slice], (forward_ ? begin : row + done) * size_);
        void* to = advance(output.data, (forward_ ? row + done : begin) * size_);
        if (output.request == Request::kAdd) {
          adder_.run({{from}, {to}}, 0, count);
        } else if (to != from) {
          std::memcpy(to, from, static_cast<std::size_t>(count * size_));
        }
      }
      begin += count;
      if (++slice == slices_) {
        slice = 0;
        row += run_;
      }
    }
  }

  bool forward_;
  std::int64_t size_;
  std::int64_t count_;
  std::int64_t run_;
  std::size_t slices_;
  std::vector<const void*> inputs_;
  std::vector<Output> outputs_;
  Runner copier_;
  Runner adder_;
};

}  // namespace

Shape slice_shape(const Shape& whole, const Scalar& along, std::int64_t slices) {
  const std::size_t axis = axis_of(along, whole);
  if (slices < 1 || whole[axis] % slices != 0) {
    throw Error("axis " + std::to_string(axis) + " of shape " + to_string(whole) + " has extent " +
                std::to_string(whole[axis]) + ", which does not divide into " +
                std::to_string(slices) + " equal slices");
  }
  return whole.with(axis, whole[axis] / slices);
}

SplitCall check_split(const Call& call) {
  const bool forward = call.pass == Pass::kForward;
  const std::size_t slices =
      std::max<std::size_t>(forward ? call.outputs.size() : call.inputs.size(), 1);
  check_counts(call, forward ? 1 : slices, forward ? slices : 1);
  const ConstView& first = call.inputs[0];
  check_dtypes(call, first.dtype, first.dtype);
  const std::size_t axis = axis_of(call.scalars[0], first.shape);
  const auto count = static_cast<std::int64_t>(slices);
  const Shape whole = forward ? first.shape : first.shape.with(axis, first.shape[axis] * count);
  const Shape slice = slice_shape(whole, call.scalars[0], count);
  for (std::size_t k = 0; k < call.inputs.size(); ++k)
    check_shape("input", k, call.inputs[k].shape, first.shape);
  for (std::size_t k = 0; k < call.outputs.size(); ++k) {
    if (call.outputs[k].request != Request::kNull)
      check_shape("output", k, call.outputs[k].shape, forward ? slice : whole);
  }
  check_memory(call);
  std::int64_t run = 1;
  for (const std::int64_t extent : slice.extents().subspan(axis)) run *= extent;
  return {whole.elements(), run};
}

std::unique_ptr<Task> bind_split(const Operator& op, const Call& call, Isa isa) {
  const auto [elements, run] = check_split(call);
  return std::make_unique<SplitTask>(op.kernel(call.pass, call.inputs[0].dtype), call, elements,
                                     run, isa);
}

}  // namespace opbench::ops
