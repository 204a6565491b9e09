#include "opbench/ops/shape.h"

#include <algorithm>

#include "opbench/ops/error.h"

namespace opbench::ops {

Shape::Shape(std::span<const std::int64_t> extents) : rank_(extents.size()) {
  if (rank_ > kMaxRank) {
    throw Error("a shape has at most 8 axes, not " + std::to_string(rank_));
  }
  std::copy(extents.begin(), extents.end(), extents_.begin());
  // Zeros are left out of the check, so that no product of some of the extents overflows.
  std::int64_t product = 1;
  for (const std::int64_t extent : extents) {
    if (extent < 0) throw Error("shape " + to_string(*this) + " has a negative extent");
    if (extent > kMaxElements / product) {
      throw Error("shape " + to_string(*this) + " overflows: the limit is 2^56 elements");
    }
    product *= std::max<std::int64_t>(extent, 1);
    elements_ *= extent;
  }
}

Shape Shape::with(std::size_t axis, std::int64_t extent) const {
  auto extents = extents_;
  extents.at(axis) = extent;
  return Shape(std::span(extents.data(), rank_));
}

Strides row_major(const Shape& shape) {
  Strides strides{};
  std::int64_t stride = shape.elements() == 0 ? 0 : 1;
  for (std::size_t axis = shape.rank(); axis-- > 0; stride *= shape[axis]) strides[axis] = stride;
  return strides;
}

std::string to_string(const Shape& shape) {
  std::string text;
  for (const std::int64_t extent : shape.extents()) {
    if (!text.empty()) text += 'x';
    text += std::to_string(extent);
  }
  return text.empty() ? "scalar" : text;
}

}  // namespace opbench::ops
