#include "results/store/cases.h"

#include <numeric>
#include <sstream>

#include <fmt/ranges.h>

namespace opbench::results {

std::int64_t find_case(Database& database, const std::string& library, const std::string& name) {
  return database
      .value<std::int64_t>("SELECT id FROM bench_case WHERE name = ? AND library = ?", name,
                           library)
      .value_or(0);
}

std::int64_t store_case(Database& database, const std::string& library, const Case& id) {
  if (const std::int64_t row = find_case(database, library, id.name)) return row;
  const Parameters& params = id.params;
  Values attributes;
  for (const auto& [key, value] : params.attributes)
    attributes.push_back(fmt::format("{}={}", key, value));
  // A dimension's name is an identifier, which JSON takes as it is.
  Values sizes;
  for (const auto& [key, extent] : params.sizes())
    sizes.push_back(fmt::format("\"{}\":{}", key, extent));
  Rows rows = database.query(
      fmt::format("INSERT INTO bench_case (library, elements, unit, {}) VALUES (?, ?, ?, ?, ?, {})"
                  " RETURNING id",
                  case_columns(), fmt::join(Values(all_axes().size() + 1, "?"), ", ")),
      library, when(!params["shape"].empty(), params.elements()), unit_of(params), id.name,
      or_null(fmt::to_string(fmt::join(attributes, "/"))),
      or_null(sizes.empty() ? "" : fmt::format("{{{}}}", fmt::join(sizes, ","))));
  // A column's type turns the text into a number, where it is one.
  for (const Axis& axis : all_axes()) rows.bind(or_null(params[axis.key]));
  rows.next();
  return rows.get<std::int64_t>();
}

std::map<std::int64_t, Case> read_cases(Database& database, const std::string& library) {
  std::map<std::int64_t, Case> cases;
  Rows rows = database.query(
      fmt::format("SELECT id, {} FROM bench_case WHERE library = ?", case_columns()), library);
  for (std::int64_t id = 0; rows.next(id);) read_case(rows, cases[id].name, cases[id].params);
  return cases;
}

const std::string& case_columns() {
  static const std::string columns = std::accumulate(
      all_axes().begin(), all_axes().end(), std::string("name, attributes, dimensions"),
      [](const std::string& list, const Axis& axis) { return list + ", " + axis.key; });
  return columns;
}

void read_case(Rows& rows, std::string& name, Parameters& params) {
  rows.read(name);
  std::istringstream attributes(rows.get<std::string>());
  for (std::string key; std::getline(attributes, key, '=');)
    std::getline(attributes, params.attributes[key], '/');
  std::istringstream sizes(rows.get<std::string>());
  params.dimensions.clear();
  for (std::string key; std::getline(sizes, key, '"') && std::getline(sizes, key, '"');)
    params.dimensions.push_back(key);
  for (const Axis& axis : all_axes()) {
    if (axis.type != Axis::Type::kReal) {
      params.set(axis.key, rows.get<std::string>());
    } else if (const auto real = rows.get<std::optional<double>>()) {
      params.set(axis.key, fmt::to_string(*real));
    }
  }
}

void take_library(Database& database, std::string& pattern, std::string& library) {
  const std::size_t end = pattern.find(": ");
  if (end == std::string::npos ||
      !database.exists("SELECT 1 FROM bench_case WHERE library = ?", pattern.substr(0, end)))
    return;
  library = pattern.substr(0, end);
  pattern.erase(0, end + 2);
}

std::vector<KnownCase> matching_cases(Database& database, std::string pattern,
                                      std::string library) {
  take_library(database, pattern, library);
  std::vector<KnownCase> cases;
  const auto collect = [&](std::string_view condition, const std::string& glob) {
    Rows rows = database.query(fmt::format("SELECT id, name, library FROM bench_case"
                                           " WHERE ?1 IN ('', library) AND {} ORDER BY id",
                                           condition),
                               library, glob);
    for (KnownCase known; rows.next(known.id, known.name, known.library);) {
      if (matches(glob, known.name)) cases.push_back(known);
    }
    return !cases.empty();
  };
  // A whole name is found by its index.
  if (collect("name = ?2", pattern) || collect("?2 NOT NULL", pattern)) return cases;
  throw InputError(fmt::format("\"{}\" matches no case{} in {}; {}", pattern,
                               library.empty() ? "" : " of " + library, database.file().string(),
                               collect("?2 NOT NULL", pattern + "/*")
                                   ? fmt::format("did you mean '{}/*'?", pattern)
                                   : "a pattern is a whole case name or a glob, like 'relu/*'"));
}

}  // namespace opbench::results
