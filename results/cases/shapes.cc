#include "results/cases/shapes.h"

#include <fmt/ranges.h>

namespace opbench::results {
namespace {

constexpr std::size_t kMaxRank = 8;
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

std::string parse_shape(const std::string& text) {
  std::vector<std::int64_t> extents;
  std::int64_t elements = 1;
  for (const std::string& part : split(lower(text), "×")) {
    for (const std::string& extent : split(part, "x"))
      elements = multiply(elements, extents.emplace_back(parse_extent(extent, text)), text);
  }
  if (extents.size() > kMaxRank)
    throw InputError(fmt::format("a shape has at most 8 axes, not {}", extents.size()));
  return fmt::to_string(fmt::join(extents, "x"));
}

}  // namespace

Values parse_shapes(const std::string& text) {
  const Values ends = split(text, "..");
  if (ends.size() != 2) return {parse_shape(text)};
  const std::int64_t first = parse_extent(ends[0], text);
  const std::int64_t last = parse_extent(ends[1], text);
  if (first > last)
    throw InputError(fmt::format("\"{}\" runs backwards; write {}..{}", text, ends[1], ends[0]));
  Values shapes;
  for (std::int64_t length = first; length <= last; length *= 2)
    shapes.push_back(std::to_string(length));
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
