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
#include <vector>

#include "results/table.h"
#include "results/verdict.h"

struct sqlite3;
struct sqlite3_stmt;

namespace opbench::results {

// This class gives the rows of a running statement, one at a time.
class Rows {
 public:
  explicit Rows(sqlite3_stmt* statement) : statement_(statement) {}

  bool next();

  // Steps to the next row, and reads its first columns.
  template <class... Items>
  bool next(Items&... values) {
    return next() && (read(values...), true);
  }

  // Reads the row's next columns in order. NULL becomes empty text, zero, or an empty optional.
  template <class... Items>
  void read(Items&... values) {
    (read_one(values), ...);
  }

  template <class T>
  T get() {
    T value{};
    read_one(value);
    return value;
  }

  // Returns all the rows that are left, under the names of their columns.
  Table table();

  // Each of these binds the next parameter. Call them before the first step.
  void bind(std::nullopt_t /*null*/);
  void bind(std::int64_t value);
  void bind(double value);
  void bind(std::string_view value);
  void bind(std::integral auto value) { bind(static_cast<std::int64_t>(value)); }
  void bind(Named auto value) { bind(name_of(value)); }

  void bind_cell(const Cell& value);
  void bind(const std::optional<Interval>& value);  // It takes three parameters.
  template <class T>
  void bind(const std::optional<T>& value) {
    value ? bind(*value) : bind(std::nullopt);
  }

 private:
  struct Reset {
    void operator()(sqlite3_stmt* statement) const;
  };

  bool is_null() const;
  void read_one(std::int64_t& value);
  void read_one(double& value);
  void read_one(std::string& value);
  void read_one(int& value) { value = static_cast<int>(get<std::int64_t>()); }
  void read_one(Interval& value) { read(value.estimate, value.low, value.high); }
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

  std::unique_ptr<sqlite3_stmt, Reset> statement_;
  int parameter_ = 0;
  int column_ = 0;
};

// Another program kept the file locked for longer than the connection would wait.
class Busy : public std::runtime_error {
 public:
  explicit Busy(const std::string& path)
      : std::runtime_error("database " + path + " is locked"), file(path) {}

  std::string file;
};

// A Database is one connection. Values reach SQL only as bound parameters. A file that is damaged
// or is no database throws InputError. Every other failure throws std::runtime_error.
class Database {
 public:
  enum class Access { kRead, kUpdate, kWrite };

  // Only kWrite creates a missing file.
  Database(const std::filesystem::path& file, Access access);

  // A statement is compiled once, so the same SQL must not run inside its own loop.
  template <class... Items>
  Rows query(std::string_view sql, const Items&... values) {
    Rows rows(prepare(sql));
    (rows.bind(values), ...);
    return rows;
  }

  template <class... Items>
  void run(std::string_view sql, const Items&... values) {
    for (Rows rows = query(sql, values...); rows.next();) {
    }
  }

  // Returns the first column of the first row.
  template <class T, class... Items>
  std::optional<T> value(std::string_view sql, const Items&... values) {
    Rows rows = query(sql, values...);
    return rows.next() ? rows.get<std::optional<T>>() : std::nullopt;
  }

  template <class... Items>
  bool exists(std::string_view sql, const Items&... values) {
    return query(sql, values...).next();
  }

  // Returns the first column of every row.
  template <class T, class... Items>
  std::vector<T> column(std::string_view sql, const Items&... values) {
    std::vector<T> found;
    for (Rows rows = query(sql, values...); rows.next();) found.push_back(rows.get<T>());
    return found;
  }

  // Runs one statement that a user wrote, which may only read. Throws InputError if it is wrong.
  Table ask(const std::string& sql);

  // Runs several statements, without parameters.
  void script(const std::string& sql);

  // All of `work` is stored, or none of it. A nested transaction is part of the outer one.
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

  // Runs many queries under one lock, which is faster than taking a lock for each.
  template <class Work>
  void snapshot(const Work& work) {
    transaction(work, "BEGIN");
  }

  // A connection waits this long for another program's lock before it throws Busy.
  static constexpr std::chrono::milliseconds kPatience{60'000};
  void set_patience(std::chrono::milliseconds time);

  // Goes on with a temporary copy, so that no later change reaches the file.
  void detach();
  bool is_detached() const { return is_detached_; }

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
  bool is_detached_ = false;
  std::unique_ptr<sqlite3, Close> connection_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, Close>, std::less<>> statements_;
};

template <class T>
std::optional<T> when(bool condition, T value) {
  return condition ? std::optional(value) : std::nullopt;
}

// Empty text is stored as NULL.
inline std::optional<std::string_view> or_null(std::string_view text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

}  // namespace opbench::results
