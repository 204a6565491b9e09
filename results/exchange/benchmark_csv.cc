#include <algorithm>
#include <array>
#include <cstdio>

#include "results/exchange/formats.h"

namespace opbench::results {
namespace {

constexpr std::array<std::string_view, 8> kOwnColumns{"name",           "iterations",   "real_time",
                                                      "cpu_time",       "time_unit",    "label",
                                                      "error_occurred", "error_message"};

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

BenchmarkRow row_of(const CsvTable& table, const CsvRecord& record) {
  const std::vector<std::string>& header = table.header;
  BenchmarkRow row{.offset = record.offset,
                   .name = table.field(record, "name"),
                   .iterations = table.number(record, "iterations").value_or(0),
                   .real_time = table.number(record, "real_time"),
                   .cpu_time = number_in(table.field(record, "cpu_time")),
                   .unit = word_of(table.field(record, "time_unit")),
                   .message = table.field(record, "error_message")};
  if (word_of(table.field(record, "error_occurred")) == "true") row.verdict = Verdict::kFailed;
  for (std::size_t i = 0; i < std::min(header.size(), record.fields.size()); ++i) {
    const std::string column = word_of(header[i]);
    const std::string& field = record.fields[i];
    if (std::ranges::count(kOwnColumns, column) > 0 || !number_in(field)) continue;
    row.counters[column.ends_with("_per_second") ? column : header[i]] = *number_in(field);
  }
  // A skip has a message, but is no error.
  if (row.verdict == Verdict::kNew && !row.real_time && !row.message.empty())
    row.verdict = Verdict::kSkipped;
  return row;
}

}  // namespace

Imported from_benchmark_csv(const CsvTable& table) {
  Imported imported;
  Preamble preamble;
  for (const std::string& line : table.preamble) preamble.read(line, imported);
  std::vector<BenchmarkRow> rows;
  for (const CsvRecord& record : table.records) rows.push_back(row_of(table, record));
  add_cases(rows, imported);
  return imported;
}

}  // namespace opbench::results
