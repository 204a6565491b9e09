#include "results/exchange/csv_table.h"

#include <algorithm>

#include <fmt/format.h>

#include "results/exchange/formats.h"

namespace opbench::results {
namespace {

constexpr std::size_t kMostLinesBeforeHeader = 200;

// Reads the record that starts at `at`, and moves `at` past it.
CsvRecord read_record(std::string_view text, std::size_t& at, char separator) {
  CsvRecord record{at};
  for (char before = 0; at < text.size() && !record.has_end; before = text[at++]) {
    const char c = text[at];
    if (c == '"') {
      if (!record.is_in_quotes && before == '"') record.fields.back() += c;
      record.is_in_quotes = !record.is_in_quotes;
    } else if (record.is_in_quotes || (c != separator && c != '\n' && c != '\r')) {
      record.fields.back() += c;
    } else if (c == separator) {
      record.fields.emplace_back();
    } else {
      record.has_end = true;
    }
  }
  return record;
}

void read_records(std::string_view text, std::size_t at, char separator, CsvTable& table) {
  const std::vector<std::string>& header = table.header = read_record(text, at, separator).fields;
  while (at < text.size()) {
    CsvRecord record = read_record(text, at, separator);
    if (std::ranges::all_of(record.fields,
                            [](const std::string& field) { return word_of(field).empty(); }))
      continue;
    if (record.is_in_quotes && std::ranges::count(record.fields.back(), '\n') > 0)
      throw Malformed(record.offset, "a quote is never closed");
    table.is_partial =
        record.is_in_quotes || (!record.has_end && record.fields.size() < header.size());
    if (table.is_partial) break;
    const auto is_blank = [](const std::string& field) { return field.empty(); };
    if (record.fields.size() > header.size() &&
        !std::all_of(record.fields.begin() + std::ssize(header), record.fields.end(), is_blank))
      throw Malformed(record.offset, fmt::format("the row has {} fields, and the header {}",
                                                 record.fields.size(), header.size()));
    if (record.fields != header) table.records.push_back(std::move(record));
  }
}

}  // namespace

std::string CsvTable::field(const CsvRecord& record, std::string_view column) const {
  for (std::size_t i = 0; i < std::min(header.size(), record.fields.size()); ++i) {
    if (word_of(header[i]) == column) return record.fields[i];
  }
  return "";
}

std::optional<double> CsvTable::number(const CsvRecord& record, std::string_view column) const {
  const std::string text = field(record, column);
  if (word_of(text).empty()) return std::nullopt;
  if (const auto value = number_in(text)) return value;
  throw Malformed(record.offset,
                  fmt::format("{} \"{}\" is not a number like 1234.5", column, text));
}

std::optional<CsvTable> read_csv(std::string_view text, std::string_view word,
                                 std::string_view other_word) {
  CsvTable table;
  for (std::size_t at = 0; at < text.size() && table.preamble.size() < kMostLinesBeforeHeader;) {
    const std::string_view line =
        text.substr(at, std::min<std::size_t>(text.find_first_of("\r\n", at) - at, 4096));
    const std::string words = word_of(line);
    const std::size_t between = words.find_first_of(",;\t");
    if (between != std::string::npos && words.find(word) != std::string::npos &&
        words.find(other_word) != std::string::npos) {
      read_records(text, at, words[between], table);
      return table;
    }
    table.preamble.emplace_back(line.substr(0, line.find_last_not_of(",;\t ") + 1));
    at += line.size() + 1;
  }
  return std::nullopt;
}

}  // namespace opbench::results
