#include "harness/cases/toml_file.h"

#include <cstring>
#include <fstream>
#include <sstream>

#include <fmt/format.h>

#include "harness/names.h"

namespace opbench::harness {
namespace {

// Returns the end of the string that starts at `at`.
std::size_t end_of_string(std::string_view text, std::size_t at) {
  const char quote = text[at];
  const std::string fence(text.substr(at).starts_with(std::string(3, quote)) ? 3 : 1, quote);
  for (at += fence.size(); at < text.size(); ++at) {
    if (text.substr(at).starts_with(fence)) return text.find_first_not_of(quote, at);
    if (quote == '"' && text[at] == '\\') ++at;
  }
  return text.size();
}

// toml++ limits how deep values nest, but recurses without a limit into the parts of a key.
void refuse_long_keys(std::string_view text, const std::string& name) {
  constexpr int kMostParts = 8;
  int parts = 1;
  for (std::size_t at = 0; at < text.size();) {
    const char c = text[at];
    if (c == '=' || c == ',' || c == '\n') parts = 1;
    if (c == '.' && ++parts > kMostParts) {
      throw InputError(fmt::format("{}:{}: a key has over {} parts; put text with dots in quotes",
                                   name, std::ranges::count(text.substr(0, at), '\n') + 1,
                                   kMostParts));
    }
    at = c == '"' || c == '\'' ? end_of_string(text, at) : c == '#' ? text.find('\n', at) : at + 1;
  }
}

}  // namespace

toml::table parse_toml(std::string_view text, const std::string& name) {
  refuse_long_keys(text, name);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw InputError(
        fmt::format("{}:{}: {}", name, error.source().begin.line, error.description()));
  }
}

std::string place_of(const toml::node& node, const std::string& name) {
  return fmt::format("{}:{}", name, node.source().begin.line);
}

}  // namespace opbench::harness
