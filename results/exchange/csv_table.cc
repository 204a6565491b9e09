#include "results/exchange/csv_table.h"

#include <algorithm>
#include <cmath>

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

// Returns a record's first field that is not blank, unless that is a number.
std::string label_of(const CsvRecord& record) {
  for (const std::string& field : record.fields) {
    if (!trim(field).empty()) return number_in(field) ? "" : field;
  }
  return "";
}

bool may_be_total(const CsvRecord& record) {
  std::string label = word_of(label_of(record));
  if (label.ends_with(':')) label.pop_back();
  return label.starts_with("total ") || label.ends_with(" total") ||
         contains({"", "total", "totals", "subtotal", "sum", "average", "avg", "mean"}, label);
}

// A benchmark may be called "sum". So such a row is a total only if its time adds up, or if it has
// nothing but numbers and lacks a field that every timed row has.
void drop_totals(CsvTable& table, std::string_view times) {
  constexpr double kRounding = 1e-4;
  const auto is_filled = [](const CsvRecord& record, std::size_t column) {
    return column < record.fields.size() && !trim(record.fields[column]).empty();
  };
  double sum = 0;
  double count = 0;
  std::vector<bool> always_filled(table.header.size(), true);
  for (const CsvRecord& record : table.records) {
    const auto time = number_in(table.field(record, times));
    if (!time || may_be_total(record)) continue;
    sum += *time;
    ++count;
    for (std::size_t i = 0; i < always_filled.size(); ++i)
      always_filled[i] = always_filled[i] && is_filled(record, i);
  }
  std::erase_if(table.records, [&](const CsvRecord& record) {
    if (count == 0 || !may_be_total(record)) return false;
    const std::string label = label_of(record);
    const double time = number_in(table.field(record, times)).value_or(NAN);
    const bool adds_up =
        std::abs(time - sum) < kRounding * sum || std::abs(time * count - sum) < kRounding * sum;
    bool lacks_a_field = false;
    for (std::size_t i = 0; i < always_filled.size(); ++i)
      lacks_a_field = lacks_a_field || (always_filled[i] && !is_filled(record, i));
    const bool has_only_numbers = std::ranges::all_of(record.fields, [&](const std::string& field) {
      return field == label || trim(field).empty() || number_in(field) || field.starts_with('=');
    });
    if (!adds_up && (label.empty() || !lacks_a_field || !has_only_numbers)) return false;
    table.totals.push_back(label);
    return true;
  });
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
    table.is_partial = record.is_in_quotes || (!record.has_end && !may_be_total(record) &&
                                               record.fields.size() < header.size());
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

std::optional<CsvTable> read_csv(std::string_view text, std::string_view names,
                                 std::string_view times) {
  CsvTable table;
  for (std::size_t at = 0; at < text.size() && table.preamble.size() < kMostLinesBeforeHeader;) {
    const std::string_view line =
        text.substr(at, std::min<std::size_t>(text.find_first_of("\r\n", at) - at, 4096));
    const std::string words = word_of(line);
    const std::size_t between = words.find_first_of(",;\t");
    if (between != std::string::npos && words.find(names) != std::string::npos &&
        words.find(times) != std::string::npos) {
      read_records(text, at, words[between], table);
      drop_totals(table, times);
      return table;
    }
    table.preamble.emplace_back(line.substr(0, line.find_last_not_of(",;\t ") + 1));
    at += line.size() + 1;
  }
  return std::nullopt;
}

}  // namespace opbench::results
