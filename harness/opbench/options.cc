#include "opbench/options.h"

#include <algorithm>
#include <cmath>
#include <string>

namespace opbench {
namespace {

Expected expect(const Reference& reference, const ops::Output& output, std::int64_t index,
                const Answer& answer) {
  const Exact value = answer.value_or(0);
  const DType dtype = output.dtype;
  const bool adds = output.request == Request::kAdd;
  const Exact old = adds ? load(dtype, output.data, index) : 0;
  Exact slack = reference.max_error;
  Expected expected;
  if (is_float(dtype)) {
    // Whether a sum overflows on its way depends on the order of its terms.
    if (answer.sum.magnitude() > highest(native_of(dtype))) return anything();
    if (std::isnan(value) || std::isinf(value)) return exactly(dtype, value);
    slack += answer.sum.error(native_of(dtype));
    // A sum that cancels keeps the error of its larger term.
    if (adds) slack += (reference.max_ulp + 1) * std::max(ulp(dtype, value), ulp(dtype, old));
    expected = within(dtype, old + value, reference.max_ulp);
    expected.unit = std::max(expected.unit, ulp(dtype, answer.sum.magnitude()));
  } else {
    if (!(std::fabs(value) < 0x1p126L)) return anything();
    expected = exactly(
        dtype, wrap_to(dtype, static_cast<__int128_t>(value) + static_cast<__int128_t>(old)));
  }
  expected.low = std::min(expected.low, round_to(dtype, expected.value - slack));
  expected.high = std::max(expected.high, round_to(dtype, expected.value + slack));
  // A reference is not asked to get the sign of zero right.
  if (expected.low == 0) expected.low = -0.0L;
  if (expected.high == 0) expected.high = 0;
  return expected;
}

}  // namespace

Exact Element::input(std::size_t operand, std::int64_t index) const {
  if (operand >= request_.inputs.size() || index < 0 ||
      index >= request_.inputs[operand].shape.elements()) {
    throw std::out_of_range("the reference asked for element " + std::to_string(index) +
                            " of input " + std::to_string(operand) + ", which does not exist");
  }
  return request_.input(operand, index);
}

std::int64_t Element::index(std::size_t axis) const {
  const Shape& extents = request_.outputs[output_].shape;
  if (axis >= extents.rank()) {
    throw std::out_of_range("the reference asked for axis " + std::to_string(axis) +
                            " of an output of shape " + to_string(extents));
  }
  std::int64_t rest = index_;
  for (std::size_t later = extents.rank() - 1; later > axis; --later) rest /= extents[later];
  return rest % extents[axis];
}

Exact Element::input_at(std::size_t operand, std::span<const std::int64_t> indices) const {
  if (operand >= request_.inputs.size()) return input(operand, 0);
  const Shape& extents = request_.inputs[operand].shape;
  bool exists = indices.size() == extents.rank();
  std::int64_t index = 0;
  for (std::size_t axis = 0; exists && axis < indices.size(); ++axis) {
    exists = indices[axis] >= 0 && indices[axis] < extents[axis];
    if (exists) index = index * extents[axis] + indices[axis];
  }
  if (exists) return request_.input(operand, index);
  std::string place;
  for (const std::int64_t i : indices) place += (place.empty() ? "" : ", ") + std::to_string(i);
  throw std::out_of_range("the reference asked for element (" + place + ") of input " +
                          std::to_string(operand) + ", whose shape is " + to_string(extents));
}

std::function<Definition::Reference(const Case&)> Reference::expectations() const {
  if (!value) return {};
  return [reference = *this](const Case& request) {
    return [&](std::size_t output, std::int64_t index) {
      const Answer exact = reference.value({request, output, index});
      return exact ? expect(reference, request.outputs[output], index, exact) : anything();
    };
  };
}

}  // namespace opbench
