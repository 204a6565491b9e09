#include "results/store/known_cases.h"

#include <fmt/format.h>

#include "results/error.h"
#include "results/pattern.h"

namespace opbench::results {
namespace {

// SQLite uses the index only for its own condition, word for word.
constexpr std::string_view kOpenResults =
    "SELECT case_id FROM result INDEXED BY open_result"
    " WHERE (verdict IN ('slower', 'failed') OR gap NOT IN ('system', 'history'))";

}  // namespace

std::vector<KnownCase> matching_cases(Database& database, const std::string& pattern,
                                      const std::string& library) {
  std::vector<KnownCase> cases;
  const auto collect = [&](std::string_view condition, const std::string& glob) {
    Rows rows = database.query(fmt::format("SELECT id, name, library FROM bench_case WHERE library "
                                           "= coalesce(?1, library) AND {} ORDER BY id",
                                           condition),
                               or_null(library), glob);
    for (KnownCase known; rows.next();) {
      rows.read(known.id, known.name, known.library);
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

std::vector<KnownCase> cases_with_findings(Database& database) {
  std::vector<KnownCase> cases;
  Rows rows = database.query(
      fmt::format("SELECT id, name, library FROM bench_case WHERE id IN ({})", kOpenResults));
  while (rows.next()) {
    KnownCase& known = cases.emplace_back();
    rows.read(known.id, known.name, known.library);
  }
  return cases;
}

bool has_had_findings(Database& database, std::int64_t case_id) {
  return database.value<int>(fmt::format("{} AND case_id = ?", kOpenResults), case_id).has_value();
}

}  // namespace opbench::results
