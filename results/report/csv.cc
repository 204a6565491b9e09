#include <fmt/ranges.h>

#include "results/report/table.h"

namespace opbench::results {
namespace {

std::string field(const Cell& value) {
  std::string text = to_text(value);
  // Spreadsheets run text that starts like a formula, unless an apostrophe comes first.
  if (std::holds_alternative<std::string>(value) && text.find_first_of("=+-@\t\r") == 0) {
    text.insert(0, "'");
  }
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

template <class Row>
std::string csv_row(const Row& row) {
  std::vector<std::string> fields;
  fields.reserve(row.size());
  for (const auto& value : row) fields.push_back(field(value));
  return fmt::format("{}\n", fmt::join(fields, ","));
}

}  // namespace

std::string to_csv(const Table& table) { return csv_row(table.columns) + csv_rows(table); }

std::string csv_rows(const Table& table) {
  std::string text;
  for (const auto& row : table.rows) text += csv_row(row);
  return text;
}

}  // namespace opbench::results
