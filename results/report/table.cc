#include "results/report/table.h"

#include <algorithm>
#include <cctype>
#include <sstream>

#include <boost/nowide/utf/convert.hpp>
#include <fmt/format.h>

#include "results/report/json.h"

namespace opbench::results {
namespace {

std::size_t width_of(const std::string& text) {
  const auto starts_character = [](unsigned char byte) { return (byte & 0xc0) != 0x80; };
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

bool is_numeric(const Table& table, std::size_t column) {
  return std::ranges::all_of(table.rows, [&](const std::vector<Cell>& row) {
    const auto* text = std::get_if<std::string>(&row[column]);
    if (text == nullptr || text->empty()) return true;
    // A quantity with its unit, such as "41.2 µs" or "+3%", is numeric. A shape or a date is not.
    return text->find_first_of("0123456789") <= 1 &&
           (text->ends_with('s') || text->ends_with('%') ||
            text->find_first_not_of("0123456789.,") == std::string::npos);
  });
}

}  // namespace

std::string to_text(const Cell& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return valid_utf8(*text);
  if (const auto* flag = std::get_if<bool>(&value)) return fmt::to_string(*flag);
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return fmt::to_string(*integer);
  if (const auto* real = std::get_if<double>(&value)) {
    return *real >= 1e5 && *real < 1e15 ? fmt::format("{:.0f}", *real)
                                        : fmt::format("{:.6g}", *real);
  }
  return "";
}

Table without_empty_columns(Table table) {
  for (auto column = std::ssize(table.columns); column-- > 0;) {
    const auto is_empty = [&](const auto& row) { return to_text(row.begin()[column]).empty(); };
    if (!std::ranges::all_of(table.rows, is_empty)) continue;
    table.columns.erase(table.columns.begin() + column);
    for (auto& row : table.rows) row.erase(row.begin() + column);
  }
  return table;
}

std::string valid_utf8(const std::string& text) {
  return boost::nowide::utf::convert_string<char>(text.data(), text.data() + text.size());
}

std::string printable(const std::string& text) {
  std::string plain = valid_utf8(text);
  std::ranges::replace_if(
      plain, [](unsigned char c) { return std::iscntrl(c) != 0; }, ' ');
  return plain;
}

std::vector<std::string> lines_in(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text + '\n');
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::string to_text(const Table& table, const std::string& indent) {
  std::vector<std::vector<std::string>> lines;
  if (!std::ranges::all_of(table.columns, &std::string::empty)) lines.push_back(table.columns);
  for (const auto& row : table.rows) {
    auto& line = lines.emplace_back();
    for (const Cell& value : row) line.push_back(printable(to_text(value)));
  }
  std::vector<std::string> out(lines.size(), indent);
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    std::size_t width = 0;
    for (const auto& line : lines) width = std::max(width, width_of(line[column]));
    if (width == 0) continue;
    const bool right = is_numeric(table, column);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::string& text = lines[i][column];
      const std::string padding(width - width_of(text), ' ');
      out[i].append(right ? padding : text).append(right ? text : padding).append("  ");
    }
  }
  std::string text;
  for (std::string& line : out) text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
  return text;
}

std::string render(const Table& table, const std::string& name, Format format) {
  switch (format) {
    case Format::kJson:
      return to_json({{name, table}});
    case Format::kCsv:
      return to_csv(table);
    case Format::kMarkdown:
      return to_markdown(table);
    case Format::kTable:
      break;
  }
  return to_text(table);
}

}  // namespace opbench::results
