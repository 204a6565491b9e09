#include "opbench/layout.h"

#include <algorithm>
#include <stdexcept>

#include "opbench/sized.h"

namespace opbench {

static_assert(static_cast<int>(DType::kBool) == OPBENCH_BOOL &&
              static_cast<int>(Storage::kCsr) == OPBENCH_CSR &&
              static_cast<int>(Request::kAdd) == OPBENCH_ADD &&
              static_cast<int>(Pass::kBackward) == OPBENCH_BACKWARD &&
              Shape::kMaxRank == OPBENCH_MAX_RANK);

Operand Operand::values() const {
  if (is_sparse()) return {dtype, {entries * entry_width(storage, shape)}, range};
  if (!is_strided() || shape.elements() == 0) return {dtype, shape, range};
  std::int64_t last = 0;
  for (std::size_t axis = 0; axis < shape.rank(); ++axis) last += (shape[axis] - 1) * strides[axis];
  return {dtype, {last + 1}, range};
}

opbench_operand to_abi(const Operand& operand) {
  auto result = make_sized<opbench_operand>();
  result.dtype = static_cast<std::int32_t>(operand.dtype);
  result.rank = static_cast<std::int32_t>(operand.shape.rank());
  std::ranges::copy(operand.shape.extents(), std::begin(result.shape));
  result.low = operand.range.low;
  result.high = operand.range.high;
  result.request = static_cast<std::int32_t>(operand.request);
  result.input = operand.input;
  result.storage = static_cast<std::int32_t>(operand.storage);
  result.capacity = operand.entries;
  std::ranges::copy(operand.strides, std::begin(result.strides));
  result.is_constant = operand.is_constant ? 1 : 0;
  result.tolerance = operand.tolerance;
  return result;
}

Operand from_abi(const opbench_operand& operand) {
  if (operand.dtype < 0 || operand.dtype > OPBENCH_BOOL || operand.storage < 0 ||
      operand.storage > OPBENCH_CSR) {
    throw std::runtime_error("an operand has a dtype or storage that this version does not know");
  }
  return {.dtype = static_cast<DType>(operand.dtype),
          .shape = shape_from_abi(operand.shape, operand.rank),
          .range = {operand.low, operand.high},
          .request = static_cast<Request>(operand.request),
          .input = operand.input,
          .storage = static_cast<Storage>(operand.storage),
          .strides = std::to_array(operand.strides),
          .is_constant = operand.is_constant != 0,
          .tolerance = operand.tolerance};
}

Shape shape_from_abi(const std::int64_t* extents, std::int32_t rank) {
  return Shape(std::span(extents, static_cast<std::size_t>(rank)));
}

}  // namespace opbench
