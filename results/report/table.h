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

// Empty text is no value.
inline Cell cell(const std::string& text) { return text.empty() ? Cell() : Cell(text); }

struct Table {
  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows = {};
};

// Reals keep six significant digits; no value is empty.
std::string to_text(const Cell& value);

// Aligned columns, for a terminal. A column without a name has no heading.
std::string to_text(const Table& table, const std::string& indent = "");

std::string to_csv(const Table& table);

std::string csv_rows(const Table& table);  // Without the header.
std::string to_markdown(const Table& table);

// Text that Markdown shows as it is.
std::string escape_markdown(const std::string& text);

// Text that XML shows as it is, in an element or an attribute.
std::string escape_xml(const std::string& text);

// What is not UTF-8 becomes the replacement character.
std::string valid_utf8(const std::string& text);

// Valid text that cannot move a terminal's cursor: control characters become spaces.
std::string printable(const std::string& text);

}  // namespace opbench::results
