#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>

namespace opbench::ops {

// A shape holds the extents of a dense row-major tensor. With no axes it has one element.
class Shape {
 public:
  static constexpr std::size_t kMaxRank = 8;
  // This limit keeps the size in bytes of any tensor, and sums of a few of them, within 64 bits.
  static constexpr std::int64_t kMaxElements = std::int64_t{1} << 56;

  Shape() = default;
  // Throws Error for a negative extent, too many axes or too many elements.
  explicit Shape(std::span<const std::int64_t> extents);
  Shape(std::initializer_list<std::int64_t> extents)
      : Shape(std::span(extents.begin(), extents.size())) {}

  std::size_t rank() const { return rank_; }
  std::int64_t elements() const { return elements_; }
  std::int64_t operator[](std::size_t axis) const { return extents_[axis]; }
  std::span<const std::int64_t> extents() const { return {extents_.data(), rank_}; }

  // Returns this shape with another extent on one axis.
  Shape with(std::size_t axis, std::int64_t extent) const;

  bool operator==(const Shape&) const = default;

 private:
  std::array<std::int64_t, kMaxRank> extents_{};
  std::size_t rank_ = 0;
  std::int64_t elements_ = 1;
};

// Strides count the elements from one index to the next, along each axis.
using Strides = std::array<std::int64_t, Shape::kMaxRank>;

Strides row_major(const Shape& shape);

// Returns text such as "1x3x28x28".
std::string to_string(const Shape& shape);

}  // namespace opbench::ops
