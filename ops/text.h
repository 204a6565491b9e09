#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// These functions parse settings and the system's files.
namespace opbench::ops {

std::string lower(std::string_view text);
std::string trim(std::string_view text);

// Returns the trimmed parts, empty ones included.
std::vector<std::string> split(std::string_view text, std::string_view separator);

// Parses the whole of `text` as a number, whatever the locale.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value)
                                                                  : std::nullopt;
}

}  // namespace opbench::ops
