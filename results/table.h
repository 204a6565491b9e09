#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace opbench::results {

using Cell = std::variant<std::monostate, bool, std::int64_t, double, std::string>;

template <class T>
Cell cell(const std::optional<T>& value) {
  return value ? Cell(*value) : Cell();
}

// Empty text gives a cell without a value.
inline Cell cell(const std::string& text) { return text.empty() ? Cell() : Cell(text); }

struct Table {
  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows = {};
};

}  // namespace opbench::results
