#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "results/report/table.h"
#include "results/verdict.h"

struct sqlite3;
struct sqlite3_stmt;

namespace opbench::results {

// The rows of a running statement, one at a time.
class Rows {
 public:
  explicit Rows(sqlite3_stmt* statement) : statement_(statement) {}

  bool next();

  // Reads the row's next columns, left to right. NULL is empty text or zero, unless optional.
  template <class... Values>
  void read(Values&... values) {
    (read_one(values), ...);
  }

  template <class T>
  T get() {
    T value{};
    read_one(value);
    return value;
  }

 private:
  friend class Database;

  struct Reset {
    void operator()(sqlite3_stmt* statement) const;
  };

  bool is_null() const;
  void read_one(std::int64_t& value);
  void read_one(double& value);
  void read_one(std::string& value);
  void read_one(int& value) { value = static_cast<int>(get<std::int64_t>()); }
  void read_one(bool& value) { value = get<std::int64_t>() != 0; }

  template <Named Enum>
  void read_one(Enum& value) {
    value = from_name<Enum>(get<std::string>());
  }

  template <class T>
  void read_one(std::optional<T>& value) {
    const bool null = is_null();
    value = get<T>();
    if (null) value.reset();
  }

  void bind(std::nullopt_t /*null*/);
  void bind(std::int64_t value);
  void bind(double value);
  void bind(std::string_view value);
  void bind(std::integral auto value) { bind(static_cast<std::int64_t>(value)); }
  void bind(Named auto value) { bind(name_of(value)); }

  template <class T>
  void bind(const std::optional<T>& value) {
    value ? bind(*value) : bind(std::nullopt);
  }

  std::unique_ptr<sqlite3_stmt, Reset> statement_;
  int parameter_ = 0;
  int column_ = 0;
};

// Another program kept the file locked for longer than the connection's patience.
class Busy : public std::runtime_error {
 public:
  explicit Busy(const std::string& path)
      : std::runtime_error("database " + path + " is locked"), file(path) {}

  std::string file;
};

// A connection. Values reach SQL only as bound parameters. A file that is no database, or a damaged
// one, throws InputError; every other failure throws std::runtime_error.
class Database {
 public:
  enum class Access { kRead, kUpdate, kWrite };

  // Only kWrite creates a missing file.
  Database(const std::filesystem::path& file, Access access);

  // A statement is compiled once, so the same SQL must not run inside its own loop.
  template <class... Values>
  Rows query(std::string_view sql, const Values&... values) {
    Rows rows(prepare(sql));
    (rows.bind(values), ...);
    return rows;
  }

  template <class... Values>
  void run(std::string_view sql, const Values&... values) {
    for (Rows rows = query(sql, values...); rows.next();) {
    }
  }

  // The first column of the first row.
  template <class T, class... Values>
  std::optional<T> value(std::string_view sql, const Values&... values) {
    Rows rows = query(sql, values...);
    return rows.next() ? rows.get<std::optional<T>>() : std::nullopt;
  }

  // One statement that a user wrote, which may only read. Throws InputError if it is wrong.
  Table ask(const std::string& sql);

  // Several statements, without parameters.
  void script(const std::string& sql);

  // All of `work` is stored, or none of it. Inside another, it is part of that one.
  template <class Work>
  void transaction(const Work& work, const char* begin = "BEGIN IMMEDIATE") {
    if (is_in_transaction()) return work();
    script(begin);
    try {
      work();
      script("COMMIT");
    } catch (...) {
      roll_back();
      throw;
    }
  }

  // Many queries under one lock, which is faster than one each.
  template <class Work>
  void snapshot(const Work& work) {
    transaction(work, "BEGIN");
  }

  // How long to wait for another program's lock before throwing Busy.
  static constexpr std::chrono::milliseconds kPatience{60'000};
  void set_patience(std::chrono::milliseconds time);

  // Goes on with a temporary copy, so that no later change reaches the file.
  void detach();

  const std::filesystem::path& file() const { return file_; }

 private:
  struct Close {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  sqlite3_stmt* prepare(std::string_view sql);
  bool is_in_transaction() const;
  void roll_back();

  std::filesystem::path file_;
  std::unique_ptr<sqlite3, Close> connection_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, Close>, std::less<>> statements_;
};

// NULL for empty text.
inline std::optional<std::string_view> or_null(std::string_view text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

}  // namespace opbench::results
