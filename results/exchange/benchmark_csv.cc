#include <algorithm>
#include <array>
#include <cstdio>

#include <fmt/format.h>

#include "results/exchange/formats.h"

namespace opbench::results {
namespace {

constexpr std::size_t kMostLinesBeforeHeader = 200;
constexpr std::array<std::string_view, 8> kOwnColumns{"name",           "iterations",   "real_time",
                                                      "cpu_time",       "time_unit",    "label",
                                                      "error_occurred", "error_message"};

struct Record {
  std::size_t offset = 0;
  std::vector<std::string> fields{1};
  bool has_end = false;  // A line break ended the record.
  bool is_in_quotes = false;
};

// Reads the record that starts at `at`, and moves `at` past it.
Record read_record(std::string_view text, std::size_t& at, char separator) {
  Record record{at};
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

// Google Benchmark writes its context as plain lines before the header.
class Preamble {
 public:
  void read(const std::string& line, Imported& imported) {
    int level = 0;
    int size = 0;
    std::array<char, 16> type{};
    if (imported.date.empty()) imported.date = normal_date(line);
    if (line.starts_with("Running ")) imported.library = program_name(line.substr(8));
    if (std::sscanf(line.c_str(), "Run on (%6d", &size) == 1) cpus_ = size;
    if (std::sscanf(line.c_str(), " L%1d %15s %9d K", &level, type.data(), &size) == 3 &&
        word_of(type.data()) != "instruction")
      caches_[level] = 1024.0 * size;
    imported.machine = benchmark_machine(cpus_, caches_);
  }

 private:
  int cpus_ = 0;
  std::map<int, double> caches_;
};

BenchmarkRow row_of(const Record& record, const std::vector<std::string>& header) {
  BenchmarkRow row{record.offset};
  for (std::size_t i = 0; i < std::min(header.size(), record.fields.size()); ++i) {
    const std::string column = word_of(header[i]);
    const std::string& field = record.fields[i];
    const auto number = [&]() -> std::optional<double> {
      if (word_of(field).empty()) return std::nullopt;
      if (const auto value = number_in(field)) return value;
      throw Malformed(record.offset,
                      fmt::format("{} \"{}\" is not a number like 1234.5", column, field));
    };
    if (column == "name") row.name = field;
    if (column == "iterations") row.iterations = number().value_or(0);
    if (column == "real_time") row.real_time = number();
    if (column == "cpu_time") row.cpu_time = number_in(field);
    if (column == "time_unit") row.unit = word_of(field);
    if (column == "error_message") row.message = field;
    if (column == "error_occurred" && word_of(field) == "true") row.verdict = Verdict::kFailed;
    if (std::ranges::count(kOwnColumns, column) > 0 || !number_in(field)) continue;
    row.counters[column.ends_with("_per_second") ? column : header[i]] = *number_in(field);
  }
  // A skip has a message, but is no error.
  if (row.verdict == Verdict::kNew && !row.real_time && !row.message.empty())
    row.verdict = Verdict::kSkipped;
  return row;
}

}  // namespace

Imported from_benchmark_csv(std::string_view text) {
  Imported imported;
  Preamble preamble;
  std::size_t at = 0;
  char separator = 0;
  for (std::size_t lines = 0; separator == 0; ++lines) {
    if (at >= text.size() || lines == kMostLinesBeforeHeader)
      throw Malformed(0, "it is not Google Benchmark's JSON or CSV, nor nvbench's JSON, in UTF-8");
    const std::string_view line =
        text.substr(at, std::min<std::size_t>(text.find_first_of("\r\n", at) - at, 4096));
    const std::string words = word_of(line);
    const std::size_t between = words.find_first_of(",;\t");
    if (between != std::string::npos && words.find("name") != std::string::npos &&
        words.find("real_time") != std::string::npos) {
      separator = words[between];
    } else {
      preamble.read(std::string(line.substr(0, line.find_last_not_of(",;\t ") + 1)), imported);
      at += line.size() + 1;
    }
  }

  const std::vector<std::string> header = read_record(text, at, separator).fields;
  std::vector<BenchmarkRow> rows;
  while (at < text.size()) {
    const Record record = read_record(text, at, separator);
    if (std::ranges::all_of(record.fields,
                            [](const std::string& field) { return word_of(field).empty(); }))
      continue;
    if (record.is_in_quotes && std::ranges::count(record.fields.back(), '\n') > 0)
      throw Malformed(record.offset, "a quote is never closed");
    imported.is_partial =
        record.is_in_quotes || (!record.has_end && record.fields.size() < header.size());
    if (imported.is_partial) break;
    const auto is_blank = [](const std::string& field) { return field.empty(); };
    if (record.fields.size() > header.size() &&
        !std::all_of(record.fields.begin() + std::ssize(header), record.fields.end(), is_blank))
      throw Malformed(record.offset, fmt::format("the row has {} fields, and the header {}",
                                                 record.fields.size(), header.size()));
    if (record.fields != header) rows.push_back(row_of(record, header));
  }
  add_cases(rows, imported);
  return imported;
}

}  // namespace opbench::results
