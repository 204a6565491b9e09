#include "results/cases/words.h"

#include <fnmatch.h>

#include <numeric>

#include <boost/algorithm/string.hpp>
#include <fmt/ranges.h>

namespace opbench::results {
namespace {

std::size_t edit_distance(const std::string& a, const std::string& b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string lower(std::string_view text) { return boost::to_lower_copy(std::string(text)); }

std::string trim(std::string_view text) { return boost::trim_copy(std::string(text)); }

Values split(std::string_view text, std::string_view separator) {
  Values parts;
  boost::iter_split(parts, text, boost::first_finder(separator));
  for (std::string& part : parts) boost::trim(part);
  return parts;
}

bool matches(const std::string& pattern, const std::string& text) {
  return pattern == text || fnmatch(pattern.c_str(), text.c_str(), FNM_CASEFOLD) == 0;
}

std::string unknown(std::string_view word, std::span<const std::string_view> choices,
                    std::string_view advice) {
  const auto distance = [&](std::string_view choice) {
    return edit_distance(lower(word), lower(choice));
  };
  const auto nearest = std::ranges::min_element(choices, {}, distance);
  if (nearest != choices.end() && distance(*nearest) <= std::min<std::size_t>(2, word.size() / 2)) {
    return fmt::format("\"{}\" is unknown; did you mean {}?", word, *nearest);
  }
  if (!advice.empty()) return fmt::format("\"{}\" is unknown; {}", word, advice);
  return fmt::format("\"{}\" is unknown; use one of {}", word, fmt::join(choices, ", "));
}

std::size_t choose(std::string_view word, std::span<const std::string_view> choices) {
  const auto found = std::ranges::find(choices, lower(trim(word)));
  if (found == choices.end()) throw InputError(unknown(word, choices));
  return static_cast<std::size_t>(found - choices.begin());
}

}  // namespace opbench::results
