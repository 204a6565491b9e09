#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace opbench::results {

// The SHA-256 of a file, in hex.
std::string hash_file(const std::filesystem::path& file);

// The operator libraries that a database's runs measured, by content hash, in a folder beside it.
class Archive {
 public:
  explicit Archive(const std::filesystem::path& database);

  // Copies a library in, over a damaged copy too, and returns its hash. It needs the
  // WriterLock.
  std::string add(const std::filesystem::path& library) const;

  std::filesystem::path path(const std::string& hash) const;

  // Why the archived library must not be loaded, or empty if it is whole. It is code, so its
  // contents are checked against its name.
  std::string problem(const std::string& hash) const;

  // The hashes of the libraries that it holds.
  std::vector<std::string> hashes() const;

 private:
  std::filesystem::path folder_;
};

}  // namespace opbench::results
