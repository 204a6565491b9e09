#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "opbench/ops/cpu/parallel.h"
#include "opbench/ops/task.h"

namespace opbench::ops {

// Returns the extent of an axis that is counted from the last. Missing axes have extent 1.
inline std::int64_t extent_from_end(const Shape& shape, std::size_t axis) {
  return axis < shape.rank() ? shape[shape.rank() - 1 - axis] : 1;
}

// A stretch maps the elements of a broadcast result to those of one operand. Neighbouring axes
// count as one if both are stretched or neither is. The last axis is the row.
class Stretch {
 public:
  // Throws Error unless `operand` broadcasts to `result`.
  Stretch(const Shape& operand, const Shape& result);

  bool is_stretched() const { return rank_ > 1 || repeats_in_row(); }
  bool repeats_in_row() const { return strides_[0] == 0; }
  // A stretched operand's values come round after period() elements, throughout each span().
  std::int64_t period() const { return repeats_in_row() ? 1 : extents_[0]; }
  std::int64_t span() const { return extents_[0] * (repeats_in_row() ? 1 : extents_[1]); }

  // The form is below 512. Stretches of one form cost the same for each element.
  std::uint32_t form() const {
    return is_stretched() ? 2 * length_class(extents_[0]) + (repeats_in_row() ? 1 : 0) : 0;
  }

  // Calls `visit(offset, done, length)` for each piece of a row among the result's elements
  // [begin, begin + count), in order: it starts `done` elements in, and at `offset` in the operand.
  template <class Visit>
  OPBENCH_INLINE void for_each_row(std::int64_t begin, std::int64_t count,
                                   const Visit& visit) const {
    Axes index{};
    std::int64_t offset = locate(begin, index);
    std::int64_t length = std::min(count, extents_[0] - index[0]);
    visit(offset, std::int64_t{0}, length);
    offset -= index[0] * strides_[0];
    for (std::int64_t done = length; done < count; done += length) {
      std::size_t axis = 1;
      for (; ++index[axis] == extents_[axis]; ++axis) {
        offset -= (extents_[axis] - 1) * strides_[axis];
        index[axis] = 0;
      }
      offset += strides_[axis];
      length = std::min(count - done, extents_[0]);
      visit(offset, done, length);
    }
  }

  // Returns the operand's values for those elements, contiguously. If they are not contiguous in
  // the operand, it copies them into `scratch`, which they must fit.
  const void* fetch(const void* data, DType dtype, std::int64_t begin, std::int64_t count,
                    Chunk& scratch, Isa isa) const;

  // Returns a range of the operand that covers a non-empty range of the result's elements.
  Range reach(Range elements) const;

 private:
  using Axes = std::array<std::int64_t, Shape::kMaxRank>;  // The row comes first.

  std::int64_t locate(std::int64_t element, Axes& index) const;

  std::size_t rank_ = 0;
  Axes extents_{1};
  Axes strides_{1};  // A stride is 0 where the operand is stretched.
};

}  // namespace opbench::ops
