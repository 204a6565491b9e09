#include <cctype>
#include <string_view>

#include "results/report/table.h"

namespace opbench::results {
namespace {

template <class Row>
std::string markdown_row(const Row& row) {
  std::string text = "|";
  for (const auto& value : row) text += ' ' + escape_markdown(to_text(Cell(value))) + " |";
  return text + '\n';
}

}  // namespace

std::string escape_markdown(const std::string& text) {
  std::string escaped;
  char before = ' ';
  for (const char c : printable(text)) {
    if (std::string_view("\\`*_[]<>|&~#$").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
    // No escape keeps a forge from notifying @name, but a zero-width space does.
    if (c == '@' && std::isalnum(static_cast<unsigned char>(before)) == 0) escaped += "&#8203;";
    before = c;
  }
  return escaped;
}

std::string to_markdown(const Table& table) {
  std::string text = markdown_row(table.columns) +
                     markdown_row(std::vector<std::string>(table.columns.size(), "---"));
  for (const auto& row : table.rows) text += markdown_row(row);
  return text;
}

}  // namespace opbench::results
