#include "results/site/script.h"

#include <cmath>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/compile.h>

namespace opbench::results {
namespace {

void append_cell(std::string& out, const Cell& value) {
  const auto* real = std::get_if<double>(&value);
  if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    out += fmt::format_int(*integer).c_str();
  } else if (real == nullptr || !(std::abs(*real) < 1e15)) {
    out += boost::replace_all_copy(to_json_value(value), "<", "\\u003c");
  } else if (std::abs(*real) >= 1000 || *real == std::trunc(*real)) {
    out += fmt::format_int(std::llround(*real)).c_str();
  } else {
    fmt::format_to(std::back_inserter(out), FMT_COMPILE("{:.4g}"), *real);
  }
}

void append_column(std::string& out, const Table& table, std::size_t column) {
  std::vector<std::pair<const Cell*, std::int64_t>> repeats;
  for (const std::vector<Cell>& row : table.rows) {
    if (repeats.empty() || *repeats.back().first != row[column])
      repeats.emplace_back(&row[column], 0);
    ++repeats.back().second;
  }
  if (2 * repeats.size() < table.rows.size()) {
    out += "{repeats:[";
    for (const auto& [value, count] : repeats) {
      append_cell(out, *value);
      out += fmt::format(",{},", count);
    }
    out += "]}";
    return;
  }
  out += '[';
  for (const std::vector<Cell>& row : table.rows) {
    append_cell(out, row[column]);
    out += ',';
  }
  out += ']';
}

}  // namespace

std::string data_script(const std::string& key, const std::vector<Member>& members) {
  std::string out = fmt::format("received({},{{", to_json_value(key));
  for (const auto& [name, value] : members) {
    out += to_json_value(name) + ':';
    if (const auto* table = std::get_if<Table>(&value)) {
      out += '{';
      for (std::size_t column = 0; column < table->columns.size(); ++column) {
        append_cell(out, table->columns[column]);
        append_column(out += ':', *table, column);
        out += ',';
      }
      out += '}';
    } else {
      append_cell(out, std::get<Cell>(value));
    }
    out += ',';
  }
  return out + "});\n";
}

}  // namespace opbench::results
