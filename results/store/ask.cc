#include <fmt/ranges.h>
#include <sqlite3.h>

#include "results/error.h"
#include "results/store/sqlite.h"

namespace opbench::results {
namespace {

// SQLite counts ATTACH and some pragmas as read-only, but they reach beyond the data.
int allow_reading(void* /*state*/, int action, const char* /*a*/, const char* /*b*/,
                  const char* /*database*/, const char* /*view*/) {
  const bool reaches_out = action == SQLITE_ATTACH || action == SQLITE_DETACH ||
                           action == SQLITE_PRAGMA || action == SQLITE_TRANSACTION ||
                           action == SQLITE_SAVEPOINT;
  return reaches_out ? SQLITE_DENY : SQLITE_OK;
}

Cell cell_of(sqlite3_stmt* statement, int column) {
  const int type = sqlite3_column_type(statement, column);
  if (type == SQLITE_INTEGER) return std::int64_t{sqlite3_column_int64(statement, column)};
  if (type == SQLITE_FLOAT) return sqlite3_column_double(statement, column);
  if (type == SQLITE_NULL) return {};
  const auto* start = static_cast<const unsigned char*>(sqlite3_column_blob(statement, column));
  const auto* end = start + sqlite3_column_bytes(statement, column);
  return type == SQLITE_TEXT ? std::string(start, end)
                             : fmt::format("{:02x}", fmt::join(start, end, ""));
}

// `next` steps to a row, and returns false if there is none.
Table table_of(sqlite3_stmt* statement, const auto& next) {
  Table table;
  const int columns = sqlite3_column_count(statement);
  for (int column = 0; column < columns; ++column)
    table.columns.emplace_back(sqlite3_column_name(statement, column));
  while (next()) {
    auto& row = table.rows.emplace_back();
    row.reserve(table.columns.size());
    for (int column = 0; column < columns; ++column) row.push_back(cell_of(statement, column));
  }
  return table;
}

}  // namespace

Table Rows::table() {
  return table_of(statement_.get(), [this] { return next(); });
}

void Rows::bind_cell(const Cell& value) {
  std::visit(
      [this]<class T>(const T& held) {
        if constexpr (std::is_same_v<T, std::monostate>) {
          bind(std::nullopt);
        } else {
          bind(held);
        }
      },
      value);
}

Table Database::ask(const std::string& sql) {
  constexpr const char* kOnlyReads = "a query may only read, as SELECT does";
  sqlite3* connection = connection_.get();
  const auto reject = [&](int status) {
    if (status == SQLITE_AUTH) throw InputError(kOnlyReads);
    const std::string message = sqlite3_errmsg(connection);
    if (status != SQLITE_ERROR)
      throw std::runtime_error(fmt::format("database {}: {}", file_.string(), message));
    if (message.find("because it is a view") != std::string::npos) throw InputError(kOnlyReads);
    throw InputError(message + (message.starts_with("no such")
                                    ? "; `opbench query --schema` lists the views and their columns"
                                    : ""));
  };
  const char* rest = sql.c_str();
  const auto compile = [&] {
    sqlite3_stmt* statement = nullptr;
    sqlite3_set_authorizer(connection, allow_reading, nullptr);
    int status = SQLITE_OK;
    while (status == SQLITE_OK && statement == nullptr && *rest != '\0')
      status = sqlite3_prepare_v2(connection, rest, -1, &statement, &rest);
    if (status != SQLITE_OK) reject(status);
    sqlite3_set_authorizer(connection, nullptr, nullptr);
    return std::unique_ptr<sqlite3_stmt, Close>(statement);
  };
  const auto statement = compile();
  if (!statement) throw InputError("the query is empty");
  if (sqlite3_stmt_readonly(statement.get()) == 0) throw InputError(kOnlyReads);
  if (compile()) throw InputError("give one statement at a time");

  return table_of(statement.get(), [&] {
    const int status = sqlite3_step(statement.get());
    if (status != SQLITE_ROW && status != SQLITE_DONE) reject(status);
    return status == SQLITE_ROW;
  });
}

}  // namespace opbench::results
