#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// Given any bytes, a parser must either throw InputError or return something sound.
namespace opbench::harness {

struct Parser {
  std::string_view name;
  // It returns whether the parser accepted the text, and throws if a property fails.
  bool (*check)(const std::string& text);
  std::vector<std::string> seeds;
};

std::span<const Parser> parsers();

}  // namespace opbench::harness
