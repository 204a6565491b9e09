#pragma once

#include <filesystem>
#include <string>

namespace opbench::results {

// The right to measure into a database, or to rearrange it. It is a lock on bytes of the file that
// SQLite does not use, so it leaves nothing behind, and ends with its process. Readers and short
// transactions go on meanwhile.
//
// Closing a file drops SQLite's own locks on it, so none may be destroyed inside a transaction.
class WriterLock {
 public:
  explicit WriterLock(const std::filesystem::path& database);
  WriterLock(const WriterLock&) = delete;
  WriterLock& operator=(const WriterLock&) = delete;
  ~WriterLock();

  bool try_take() const;

  // Who else has this lock, or failing that, one of SQLite's: "process 412 (opbench run nightly)".
  std::string holder() const;

 private:
  std::string file_;
  int descriptor_;
};

}  // namespace opbench::results
