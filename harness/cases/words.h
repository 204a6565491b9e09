#pragma once

#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "results/error.h"
#include "results/pattern.h"

// Words as people type them: in any letter case, with spaces around, and sometimes misspelt.
namespace opbench::harness {

using results::InputError;
using results::matches;

std::string lower(std::string_view text);
std::string trim(std::string_view text);

// The trimmed parts, empty ones included.
std::vector<std::string> split(std::string_view text, std::string_view separator);

// The whole of `text` as a number, whatever the locale.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value)
                                                                  : std::nullopt;
}

// `"flaot32" is unknown; did you mean float32?`, or else with the choices. Where those are too many
// to list, `advice` stands in for them.
std::string unknown(std::string_view word, std::span<const std::string_view> choices,
                    std::string_view advice = "");

// The index of a word among the choices. Throws InputError.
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

}  // namespace opbench::harness
