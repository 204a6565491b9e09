#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// What holds of our parsers for any bytes: they throw InputError, or give something sound.
namespace opbench::harness {

struct Parser {
  std::string_view name;
  // Whether the text was taken. Throws if a property fails.
  bool (*check)(const std::string& text);
  std::vector<std::string> seeds;
};

std::span<const Parser> parsers();

}  // namespace opbench::harness
