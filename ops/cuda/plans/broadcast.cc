#include "opbench/ops/cuda/plans/plans.h"
#include "opbench/ops/cuda/runtime.h"
#include "opbench/ops/families/rules.h"
#include "opbench/ops/families/stretch.h"

namespace opbench::ops::cuda {
namespace {

// A large GPU runs about this many threads at once. The number does not depend on the device, so
// that sums are the same on all.
constexpr std::int64_t kReducingThreads = 1 << 18;
constexpr std::int64_t kLeastTermsEach = 8;
constexpr std::int64_t kFoldedAtOnce = 64;

// Returns a walk over every axis of the result. Neighbouring axes count as one where each operand
// is stretched along both or neither.
Walk walk_of(const Call& call, const Shape& result, const Shape& output) {
  std::array<Shape, kMaxInputs + 1> operands{};
  for (std::size_t k = 0; k < call.inputs.size(); ++k) operands[k] = call.inputs[k].shape;
  operands[Walk::kOutput] = output;

  Walk walk{.steps = result.elements()};
  Walk::Offsets sizes{1, 1, 1, 1};
  for (std::size_t axis = 0; axis < result.rank(); ++axis) {
    Walk::Axis next{extent_from_end(result, axis)};
    if (next.extent == 1) continue;
    for (std::size_t k = 0; k < operands.size(); ++k) {
      if (extent_from_end(operands[k], axis) != 1)
        next.strides[k] = std::exchange(sizes[k], sizes[k] * next.extent);
    }
    const auto alike = [](std::int64_t a, std::int64_t b) { return (a == 0) == (b == 0); };
    if (walk.rank > 0 &&
        std::ranges::equal(next.strides, walk.axes[walk.rank - 1].strides, alike)) {
      walk.axes[walk.rank - 1].extent *= next.extent;
    } else {
      walk.axes[walk.rank++] = next;
    }
  }
  walk.rank = std::max<std::size_t>(walk.rank, 1);
  walk.axes[0].strides[Walk::kColumn] = 1;
  return walk;
}

Stretched inputs_of(const Call& call, const Walk& walk) {
  Stretched inputs{.row = walk.axes[0].extent};
  for (std::size_t k = 0; k < call.inputs.size(); ++k) {
    inputs.sources[k] = {call.inputs[k].data, call.inputs[k].shape.elements()};
    inputs.repeats_in_row[k] = walk.axes[0].strides[k] == 0;
  }
  return inputs;
}

ReduceArguments reduction_of(const Call& call, std::size_t which) {
  const ConstView& incoming = call.inputs[0];
  const Shape& output = call.outputs[which].shape;
  ReduceArguments arguments{.is_second = which == 1, .elements = output.elements()};
  if (incoming.shape.elements() == 0) return arguments;

  Walk walk = walk_of(call, incoming.shape, output);
  arguments.inputs = inputs_of(call, walk);
  Walk::Axis& row = walk.axes[0];
  const std::int64_t lanes = kVectorBytes / size_of(incoming.dtype);
  row.extent = divide_up(row.extent, lanes);
  for (std::int64_t& stride : row.strides) stride *= lanes;
  arguments.row_is_summed = row.strides[Walk::kOutput] == 0;
  for (const Walk::Axis& axis : std::span(walk.axes).first(walk.rank)) {
    Walk& part = axis.strides[Walk::kOutput] == 0 ? arguments.summed : arguments.kept;
    part.axes[part.rank++] = axis;
    part.steps *= axis.extent;
  }

  // Threads that sum along a row take a cache line together, however many rows there are.
  const std::int64_t terms = arguments.summed.steps;
  const std::int64_t least = arguments.row_is_summed ? kLineBytes / kVectorBytes : 1;
  const std::int64_t wanted =
      std::min(kReducingThreads / arguments.kept.steps, terms / kLeastTermsEach);
  arguments.segments = std::min(terms, std::max(wanted / least * least, least));
  return arguments;
}

}  // namespace

// Any output may be an input. So the sums first go to scratch memory, then the other gradients are
// written, and the sums last.
Launches plan_broadcast(Stream stream, const Operator& op, const Call& call) {
  const Shape result = check_broadcast(op, call);
  const DType dtype = call.inputs[0].dtype;
  const BroadcastKernels kernels = broadcast_kernels(op.info.name, dtype);
  Launches launches;
  Launches folds;
  std::array<Sink, kMaxOutputs> sinks{};
  for (std::size_t k = 0; k < call.outputs.size(); ++k) {
    const Output& output = call.outputs[k];
    if (output.request == Request::kNull) continue;
    if (!Stretch(output.shape, result).is_stretched() && result.elements() > 0) {
      sinks[k] = {output.data, output.request};
      continue;
    }
    if (output.shape.elements() == 0) continue;
    ReduceArguments reduction = reduction_of(call, k);
    const std::int64_t bytes =
        reduction.segments * reduction.elements * size_of(op.kernel(call.pass, dtype).compute);
    const auto partials = allocate(static_cast<std::size_t>(bytes), nullptr, stream);
    reduction.partials = partials.get();
    add(launches, kernels.reduce, reduction, reduction.segments * reduction.kept.steps, stream,
        partials);
    FoldArguments fold{
        partials.get(), reduction.segments, reduction.elements, 0, {output.data, output.request}};
    for (; fold.groups != 1; fold.segments = fold.groups) {
      fold.groups = std::max<std::int64_t>(divide_up(fold.segments, kFoldedAtOnce), 1);
      add(folds, kernels.fold, fold, fold.groups * fold.elements, stream);
    }
  }

  const Target target = target_of(sinks, result.elements(), dtype);
  const Walk walk = walk_of(call, result, result);
  add(launches, call.pass == Pass::kForward ? kernels.forward : kernels.backward,
      {target, inputs_of(call, walk), walk}, vectors_of(target, dtype), stream);
  launches.insert(launches.end(), folds.begin(), folds.end());
  return launches;
}

}  // namespace opbench::ops::cuda
