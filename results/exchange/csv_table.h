#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace opbench::results {

struct CsvRecord {
  std::size_t offset = 0;
  std::vector<std::string> fields{1};
  bool has_end = false;  // A line break ended the record.
  bool is_in_quotes = false;
};

struct CsvTable {
  std::vector<std::string> preamble;  // These lines stand above the header.
  std::vector<std::string> header;
  std::vector<CsvRecord> records;   // Blank ones and repeated headers are left out.
  std::vector<std::string> totals;  // These rows only summed up the others, and are left out.
  bool is_partial = false;          // The last record was cut short, and is left out.

  // A column is named in lower case. A field that is absent is empty.
  std::string field(const CsvRecord& record, std::string_view column) const;
  // Returns nothing for a blank field. Throws Malformed for one that is no number.
  std::optional<double> number(const CsvRecord& record, std::string_view column) const;
};

// Reads the table whose header has the columns of names and of times, if there is one. Commas,
// semicolons or tabs may separate its fields. Throws Malformed.
std::optional<CsvTable> read_csv(std::string_view text, std::string_view names,
                                 std::string_view times);

}  // namespace opbench::results
