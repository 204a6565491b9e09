#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "results/error.h"

// These functions read words as people type them: in any letter case, with spaces, or misspelt.
namespace opbench::results {

using Values = std::vector<std::string>;

inline bool contains(const Values& values, const std::string& value) {
  return std::ranges::find(values, value) != values.end();
}

std::string lower(std::string_view text);
std::string trim(std::string_view text);

// Returns the trimmed parts, empty ones included.
Values split(std::string_view text, std::string_view separator);

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number value{};
  const char* end = text.data() + text.size();
  const auto read = std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value);
  return read.ec == std::errc() && read.ptr == end ? std::optional(value) : std::nullopt;
}

// The pattern is a shell's, in any letter case, and its `*` crosses `/`.
bool matches(const std::string& pattern, const std::string& text);

// Returns `"flaot32" is unknown; did you mean float32?`, or else lists the choices. Where those are
// too many, `advice` stands in for them.
std::string unknown(std::string_view word, std::span<const std::string_view> choices,
                    std::string_view advice = "");

// Returns the index of a word among the choices, or throws InputError.
std::size_t choose(std::string_view word, std::span<const std::string_view> choices);

// Runs `work`, and puts `place` before the message of an InputError from it.
template <class Work>
auto at(const std::string& place, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError(place + ": " + error.what());
  }
}

}  // namespace opbench::results
