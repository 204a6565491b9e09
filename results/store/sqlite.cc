#include "results/store/sqlite.h"

#include <system_error>

#include <fmt/format.h>
#include <sqlite3.h>

#include "results/error.h"

namespace opbench::results {
namespace {

void check(sqlite3* connection, int status, const char* file = nullptr) {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return;
  const std::string name = file != nullptr ? file : sqlite3_db_filename(connection, "main");
  if (status == SQLITE_NOTADB) {
    throw InputError(fmt::format("{} is not an opbench database; name another with --db", name));
  }
  if (status == SQLITE_BUSY) throw Busy(name);
  std::string message = fmt::format("database {}: {}", name, sqlite3_errmsg(connection));
  if (const int cause = sqlite3_system_errno(connection); status == SQLITE_IOERR && cause != 0)
    message += ": " + std::generic_category().message(cause);
  if (status == SQLITE_CORRUPT) throw InputError(message);
  throw std::runtime_error(message);
}

void check(sqlite3_stmt* statement, int status) { check(sqlite3_db_handle(statement), status); }

}  // namespace

void Rows::Reset::operator()(sqlite3_stmt* statement) const { sqlite3_reset(statement); }

bool Rows::next() {
  column_ = 0;
  const int status = sqlite3_step(statement_.get());
  check(statement_.get(), status);
  return status == SQLITE_ROW;
}

bool Rows::is_null() const { return sqlite3_column_type(statement_.get(), column_) == SQLITE_NULL; }

void Rows::read_one(std::int64_t& value) {
  value = sqlite3_column_int64(statement_.get(), column_++);
}

void Rows::read_one(double& value) { value = sqlite3_column_double(statement_.get(), column_++); }

void Rows::read_one(std::string& value) {
  const unsigned char* text = sqlite3_column_text(statement_.get(), column_);
  value.assign(text, text + sqlite3_column_bytes(statement_.get(), column_++));
}

void Rows::bind(std::nullopt_t /*null*/) {
  check(statement_.get(), sqlite3_bind_null(statement_.get(), ++parameter_));
}

void Rows::bind(std::int64_t value) {
  check(statement_.get(), sqlite3_bind_int64(statement_.get(), ++parameter_, value));
}

void Rows::bind(double value) {
  check(statement_.get(), sqlite3_bind_double(statement_.get(), ++parameter_, value));
}

void Rows::bind(const std::optional<Interval>& value) {
  for (const auto member : {&Interval::estimate, &Interval::low, &Interval::high})
    bind(when(value.has_value(), value.value_or(Interval{}).*member));
}

void Rows::bind(std::string_view value) {
  check(statement_.get(),
        sqlite3_bind_text64(statement_.get(), ++parameter_, value.empty() ? "" : value.data(),
                            value.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Database::Close::operator()(sqlite3* connection) const { sqlite3_close(connection); }

void Database::Close::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

Database::Database(const std::filesystem::path& file, Access access) : file_(file) {
  // Readers open for writing too where they may, to undo the half commit of a killed writer.
  // Threads never share a connection, so it needs no mutex.
  const int flags = SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_READWRITE |
                    (access == Access::kWrite ? SQLITE_OPEN_CREATE : 0);
  sqlite3* connection = nullptr;
  // An absolute path cannot be taken for a URI or ":memory:".
  const int status =
      sqlite3_open_v2(std::filesystem::absolute(file).c_str(), &connection, flags, nullptr);
  connection_.reset(connection);
  check(connection, status, file.c_str());
  set_patience(kPatience);
  script("PRAGMA foreign_keys = ON");
}

void Database::set_patience(std::chrono::milliseconds time) {
  sqlite3_busy_timeout(connection_.get(), static_cast<int>(time.count()));
}

bool Database::is_in_transaction() const { return sqlite3_get_autocommit(connection_.get()) == 0; }

void Database::detach() {
  sqlite3* opened = nullptr;
  const int status = sqlite3_open("", &opened);
  std::unique_ptr<sqlite3, Close> copy(opened);
  check(opened, status, file_.c_str());
  sqlite3_backup* backup = sqlite3_backup_init(opened, "main", connection_.get(), "main");
  sqlite3_backup_step(backup, -1);
  check(opened, sqlite3_backup_finish(backup), file_.c_str());
  statements_.clear();
  connection_ = std::move(copy);
  is_detached_ = true;
}

void Database::script(const std::string& sql) {
  check(connection_.get(), sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr),
        file_.c_str());
}

sqlite3_stmt* Database::prepare(std::string_view sql) {
  auto found = statements_.find(sql);
  if (found == statements_.end()) {
    sqlite3_stmt* statement = nullptr;
    check(connection_.get(),
          sqlite3_prepare_v2(connection_.get(), sql.data(), static_cast<int>(sql.size()),
                             &statement, nullptr),
          file_.c_str());
    found = statements_.emplace(sql, statement).first;
  }
  return found->second.get();
}

// It fails only if SQLite has already rolled back by itself.
void Database::roll_back() {
  sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

}  // namespace opbench::results
