#include <utility>

#include "opbench/ops/checks.h"
#include "opbench/ops/cpu/gather.h"
#include "opbench/ops/families/composite.h"
#include "opbench/ops/families/rules.h"
#include "opbench/ops/ops.h"

namespace opbench::ops {

Shape transposed_shape(const Shape& shape, const Scalar& first, const Scalar& second) {
  const std::size_t a = axis_of(first, shape);
  const std::size_t b = axis_of(second, shape);
  return shape.with(a, 1).with(b, shape[a]).with(a, shape[b]);
}

// Swapping two axes undoes itself, so both passes are the same.
Strides check_transpose(const Call& call) {
  check_counts(call, 1, 1);
  const ConstView& input = call.inputs[0];
  const Output& output = call.outputs[0];
  check_dtypes(call, input.dtype, input.dtype);
  const Shape result = transposed_shape(input.shape, call.scalars[0], call.scalars[1]);
  if (output.request != Request::kNull) check_shape("output", 0, output.shape, result);
  check_apart(call);
  Strides strides = row_major(input.shape);
  std::swap(strides[axis_of(call.scalars[0], input.shape)],
            strides[axis_of(call.scalars[1], input.shape)]);
  return strides;
}

std::unique_ptr<Task> bind_transpose(const Operator& /*op*/, const Call& call, Isa isa) {
  const Strides strides = check_transpose(call);
  const Output& output = call.outputs[0];
  return gather_task(call.inputs[0].data, strides,
                     {{output.data, call.inputs[0].dtype, output.shape}, output.request}, isa);
}

}  // namespace opbench::ops
