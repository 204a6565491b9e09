#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace opbench::results {

// Returns the SHA-256 of a file, in hex.
std::string hash_file(const std::filesystem::path& file);

// An archive is a folder beside a database. It holds the measured libraries, named by their hashes.
class Archive {
 public:
  explicit Archive(const std::filesystem::path& database);

  // Copies a library in, replacing any damaged copy, and returns its hash. It needs the WriterLock.
  std::string add(const std::filesystem::path& library) const;

  std::filesystem::path path(const std::string& hash) const;

  // Returns why the archived library must not be loaded, or empty text if it is whole. The library
  // is code, so its contents are checked against its name.
  std::string problem(const std::string& hash) const;

  std::vector<std::string> hashes() const;

 private:
  std::filesystem::path folder_;
};

}  // namespace opbench::results
