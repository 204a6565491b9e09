#include "suites/builtin/stretches.h"

#include <cctype>
#include <cmath>
#include <stdexcept>

namespace opbench::builtin {
namespace {

// Returns the greatest divisor of `extent` up to `most`.
std::int64_t divisor_near(std::int64_t extent, double most) {
  auto divisor = static_cast<std::int64_t>(std::fmin(most, 1e6));
  while (divisor > 1 && extent % divisor != 0) --divisor;
  return std::max<std::int64_t>(divisor, 1);
}

std::array<std::int64_t, 3> fold(const Shape& shape) {
  const std::size_t rank = shape.rank();
  if (rank >= 3)
    return {shape.elements() / shape[rank - 2] / shape[rank - 1], shape[rank - 2], shape[rank - 1]};
  if (rank == 2) return {1, shape[0], shape[1]};
  const std::int64_t m = divisor_near(shape.elements(), std::cbrt(shape.elements()) + 1e-6);
  const Shape rest = as_matrix(shape.elements() / m);
  return {m, rest[0], rest[1]};
}

}  // namespace

Shape as_matrix(std::int64_t elements) {
  const std::int64_t rows = divisor_near(elements, std::sqrt(elements));
  return {rows, elements / rows};
}

std::array<Shape, 2> stretched_shapes(const Shape& result, const std::string& pattern) {
  const std::array<std::int64_t, 3> full = fold(result);
  std::array sides{full, full};
  bool is_valid = pattern.size() == 7 && pattern[3] == '+';
  for (std::size_t axis = 0; is_valid && axis < 3; ++axis) {
    for (std::size_t side = 0; side < 2; ++side) {
      const auto letter = static_cast<unsigned char>(pattern[4 * side + axis]);
      if (letter == '1') sides[side][axis] = 1;
      is_valid = is_valid && (letter == '1' || std::toupper(letter) == "MKL"[axis]);
    }
  }
  if (!is_valid) {
    throw std::invalid_argument("stretch \"" + pattern +
                                "\" is not like MKL+M1L, with a 1 for each stretched axis");
  }
  return {Shape(sides[0]), Shape(sides[1])};
}

}  // namespace opbench::builtin
