#include "harness/cases/shapes.h"

#include <fmt/format.h>

#include "harness/cases/words.h"
#include "opbench/ops/error.h"

namespace opbench::harness {
namespace {

using ops::Shape;

[[noreturn]] void reject_overflow(std::string_view text) {
  throw InputError(fmt::format("\"{}\" overflows; a shape holds at most 2^56 elements", text));
}

std::int64_t parse_digits(const std::string& digits, std::string_view text) {
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) {
    throw InputError(
        fmt::format("\"{}\" is not a shape; write it like 784, 1x3x28x28 or 2^6..2^22", text));
  }
  const auto value = parse_number<std::int64_t>(digits);
  if (!value || *value > Shape::kMaxElements) reject_overflow(text);
  return *value;
}

std::int64_t parse_extent(const std::string& extent, std::string_view text) {
  const std::vector<std::string> parts = split(extent, "^");
  const std::int64_t base = parse_digits(parts.size() == 2 ? parts[0] : extent, text);
  const std::int64_t exponent = parts.size() == 2 ? parse_digits(parts[1], text) : 1;
  if (base == 0)
    throw InputError(fmt::format("\"{}\" is empty; every extent must be at least 1", text));
  std::int64_t value = 1;
  for (std::int64_t i = 0; i < exponent && base > 1; ++i) {
    if (value > Shape::kMaxElements / base) reject_overflow(text);
    value *= base;
  }
  return value;
}

}  // namespace

Shape parse_shape(std::string_view text) {
  std::vector<std::int64_t> extents;
  for (const std::string& part : split(lower(text), "×")) {
    for (const std::string& extent : split(part, "x"))
      extents.push_back(parse_extent(extent, text));
  }
  try {
    return Shape(extents);
  } catch (const ops::Error& error) {
    throw InputError(error.what());
  }
}

std::vector<Shape> parse_shapes(std::string_view text) {
  const std::vector<std::string> ends = split(text, "..");
  if (ends.size() != 2) return {parse_shape(text)};
  const std::int64_t first = parse_extent(ends[0], text);
  const std::int64_t last = parse_extent(ends[1], text);
  if (first > last) {
    throw InputError(fmt::format("\"{}\" runs backwards; write {}..{}", text, ends[1], ends[0]));
  }
  std::vector<Shape> shapes;
  for (std::int64_t length = first; length <= last; length *= 2) shapes.push_back(Shape{length});
  return shapes;
}

}  // namespace opbench::harness
