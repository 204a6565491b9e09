#include "results/cases/shapes.h"

#include <utility>

#include <fmt/format.h>

namespace opbench::results {
namespace {

constexpr std::size_t kMaxRank = 8;
constexpr std::size_t kMaxShapes = 10000;
constexpr std::int64_t kMaxElements = std::int64_t{1} << 56;

std::int64_t multiply(std::int64_t a, std::int64_t b, const std::string& text) {
  if (b <= kMaxElements / a) return a * b;
  throw InputError(fmt::format("\"{}\" overflows; a shape holds at most 2^56 elements", text));
}

std::int64_t parse_digits(const std::string& digits, const std::string& text) {
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) {
    throw InputError(
        fmt::format("\"{}\" is not a shape; write it like 784, 1x3x28x28 or 2^6..2^22", text));
  }
  return multiply(1, parse_number<std::int64_t>(digits).value_or(kMaxElements + 1), text);
}

std::int64_t parse_extent(const std::string& extent, const std::string& text) {
  const Values parts = split(extent, "^");
  const std::int64_t base = parse_digits(parts.size() == 2 ? parts[0] : extent, text);
  const std::int64_t exponent = parts.size() == 2 ? parse_digits(parts[1], text) : 1;
  if (base == 0)
    throw InputError(fmt::format("\"{}\" is empty; every extent must be at least 1", text));
  std::int64_t value = 1;
  for (std::int64_t i = 0; i < exponent && base > 1; ++i) value = multiply(value, base, text);
  return value;
}

std::vector<std::int64_t> parse_range(const std::string& range, const std::string& text) {
  const Values ends = split(range, "..");
  if (ends.size() != 2) return {parse_extent(range, text)};
  const std::int64_t first = parse_extent(ends[0], text);
  const std::int64_t last = parse_extent(ends[1], text);
  if (first > last)
    throw InputError(fmt::format("\"{}\" runs backwards; write {}..{}", text, ends[1], ends[0]));
  std::vector<std::int64_t> extents;
  for (std::int64_t extent = first; extent <= last; extent *= 2) extents.push_back(extent);
  return extents;
}

}  // namespace

Values parse_shapes(const std::string& text) {
  std::vector<std::vector<std::int64_t>> axes;
  std::int64_t elements = 1;
  for (const std::string& part : split(lower(text), "×")) {
    for (const std::string& range : split(part, "x"))
      elements = multiply(elements, axes.emplace_back(parse_range(range, text)).back(), text);
  }
  if (axes.size() > kMaxRank)
    throw InputError(fmt::format("a shape has at most 8 axes, not {}", axes.size()));
  return shapes_of(axes);
}

Values shapes_of(const std::vector<std::vector<std::int64_t>>& axes) {
  Values shapes{""};
  for (const std::vector<std::int64_t>& extents : axes) {
    if (shapes.size() * extents.size() > kMaxShapes)
      throw InputError(fmt::format("the extents make over {} shapes; narrow them", kMaxShapes));
    for (const std::string& start : std::exchange(shapes, {})) {
      for (const std::int64_t extent : extents)
        shapes.push_back(fmt::format("{}{}{}", start, start.empty() ? "" : "x", extent));
    }
  }
  return shapes;
}

std::vector<std::int64_t> extents_of(const std::string& shape) {
  std::vector<std::int64_t> extents(shape.empty() ? 0 : 1);
  for (const char c : shape) {
    if (c == 'x') extents.push_back(0);
    if (c != 'x') extents.back() = 10 * extents.back() + (c - '0');
  }
  return extents;
}

}  // namespace opbench::results
