#pragma once

#include <array>
#include <string>
#include <string_view>

#include "results/table.h"

namespace opbench::results {

// A real keeps at least six significant digits. A cell without a value gives empty text.
std::string to_text(const Cell& value);

// Aligns the columns for a terminal. If no column has a name, there is no line of headings.
std::string to_text(const Table& table, const std::string& indent = "");

Table without_empty_columns(Table table);

std::string to_csv(const Table& table);

std::string csv_rows(const Table& table);  // It leaves out the header.
std::string to_markdown(const Table& table);

// Escapes text so that Markdown shows it as it is.
std::string escape_markdown(const std::string& text);

// Escapes text so that XML shows it as it is, in an element or an attribute.
std::string escape_xml(const std::string& text);

// What is not UTF-8 becomes the replacement character.
std::string valid_utf8(const std::string& text);

// Returns valid UTF-8 that cannot move a terminal's cursor. Control characters become spaces.
std::string printable(const std::string& text);

// The last line is what follows the last newline, so there is always one.
std::vector<std::string> lines_in(const std::string& text);

enum class Format { kTable, kJson, kCsv, kMarkdown };

inline constexpr std::array<std::string_view, 4> kFormatNames{"table", "json", "csv", "markdown"};

inline bool is_for_programs(Format format) {
  return format == Format::kJson || format == Format::kCsv;
}

// `name` is the table's key in JSON.
std::string render(const Table& table, const std::string& name, Format format);

}  // namespace opbench::results
