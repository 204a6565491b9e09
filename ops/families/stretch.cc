#include "opbench/ops/families/stretch.h"

#include <cstring>
#include <string>

#include "opbench/ops/error.h"
#include "opbench/ops/ops.h"

namespace opbench::ops {
namespace {

template <std::size_t Size>
OPBENCH_INLINE void gather(const Stretch* stretch, void* to, const void* from, std::int64_t begin,
                           std::int64_t count) {
  constexpr auto kSize = static_cast<std::int64_t>(Size);
  if (!stretch->repeats_in_row()) {
    stretch->for_each_row(begin, count,
                          [&](std::int64_t offset, std::int64_t done, std::int64_t length) {
                            std::memcpy(advance(to, done * kSize), advance(from, offset * kSize),
                                        static_cast<std::size_t>(length) * Size);
                          });
    return;
  }
  stretch->for_each_row(begin, count,
                        [&](std::int64_t offset, std::int64_t done, std::int64_t length) {
                          std::array<std::byte, Size> value;
                          std::memcpy(&value, advance(from, offset * kSize), Size);
                          for (std::int64_t i = 0; i < length; ++i)
                            std::memcpy(advance(to, (done + i) * kSize), &value, Size);
                        });
}

}  // namespace

Shape broadcast_shape(const Shape& a, const Shape& b) {
  const std::size_t rank = std::max(a.rank(), b.rank());
  std::array<std::int64_t, Shape::kMaxRank> extents{};
  for (std::size_t axis = 0; axis < rank; ++axis) {
    const std::int64_t left = extent_from_end(a, axis);
    const std::int64_t right = extent_from_end(b, axis);
    if (left != right && left != 1 && right != 1) {
      throw Error("shapes " + to_string(a) + " and " + to_string(b) +
                  " do not broadcast: extents " + std::to_string(left) + " and " +
                  std::to_string(right) + " differ, and neither is 1");
    }
    extents[rank - 1 - axis] = left == 1 ? right : left;
  }
  return Shape(std::span(extents.data(), rank));
}

Stretch::Stretch(const Shape& operand, const Shape& result) {
  if (broadcast_shape(operand, result) != result) {
    throw Error("shape " + to_string(operand) + " does not broadcast to " + to_string(result));
  }
  std::int64_t stride = 1;
  for (std::size_t axis = 0; axis < result.rank(); ++axis) {
    const std::int64_t extent = extent_from_end(result, axis);
    if (extent == 1) continue;
    const bool stretched = extent_from_end(operand, axis) == 1;
    if (rank_ == 0 || (strides_[rank_ - 1] == 0) != stretched) {
      extents_[rank_] = 1;
      strides_[rank_++] = stretched ? 0 : stride;
    }
    extents_[rank_ - 1] *= extent;
    if (!stretched) stride *= extent;
  }
}

std::int64_t Stretch::locate(std::int64_t element, Axes& index) const {
  std::int64_t offset = 0;
  for (std::size_t axis = 0; axis < rank_; ++axis) {
    index[axis] = element % extents_[axis];
    element /= extents_[axis];
    offset += index[axis] * strides_[axis];
  }
  return offset;
}

const void* Stretch::fetch(const void* data, DType dtype, std::int64_t begin, std::int64_t count,
                           Chunk& scratch, Isa isa) const {
  if (!is_stretched()) return advance(data, begin * size_of(dtype));
  if (!repeats_in_row() && count <= extents_[0]) {
    Axes index{};
    const std::int64_t offset = locate(begin, index);
    if (index[0] + count <= extents_[0]) return advance(data, offset * size_of(dtype));
  }
  with_dtype(dtype, [&]<class T>() {
    kForEachIsa<&gather<sizeof(T)>>[static_cast<std::size_t>(isa)](this, &scratch, data, begin,
                                                                   count);
  });
  return &scratch;
}

Range Stretch::reach(Range elements) const {
  Axes first{};
  Axes last{};
  locate(elements.begin, first);
  locate(elements.end - 1, last);
  Range offsets{0, 1};
  // Inside the outermost axis on which the two ends differ, any index can occur.
  bool differed = false;
  for (std::size_t axis = rank_; axis-- > 0;) {
    offsets.begin += (differed ? 0 : first[axis]) * strides_[axis];
    offsets.end += (differed ? extents_[axis] - 1 : last[axis]) * strides_[axis];
    differed = differed || first[axis] != last[axis];
  }
  return offsets;
}

}  // namespace opbench::ops
