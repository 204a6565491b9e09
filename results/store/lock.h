#pragma once

#include <filesystem>
#include <string>

namespace opbench::results {

// A WriterLock gives the right to measure into a database, or to rearrange it. It locks bytes of
// the file that SQLite does not use, so it leaves nothing behind, and ends with its process.
// Readers and short transactions go on meanwhile.
//
// Closing a file drops SQLite's own locks on it, so never destroy a WriterLock in a transaction.
class WriterLock {
 public:
  explicit WriterLock(const std::filesystem::path& database);
  WriterLock(const WriterLock&) = delete;
  WriterLock& operator=(const WriterLock&) = delete;
  ~WriterLock();

  bool try_take() const;

  // Names who else holds this lock, or else one of SQLite's: "process 412 (opbench run nightly)".
  std::string holder() const;

 private:
  std::string file_;
  int descriptor_;
};

}  // namespace opbench::results
