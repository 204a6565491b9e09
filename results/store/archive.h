#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace opbench::results {

// These return a SHA-256, in hex.
std::string hash_file(const std::filesystem::path& file);
std::string hash_text(const std::string& text);

// An archive is a folder beside a database. It holds the files of builds, named by their hashes.
class Archive {
 public:
  explicit Archive(const std::filesystem::path& database);

  // Returns the archive within this one that holds the inputs of cases, which belong to no build.
  Archive inputs() const;

  // Copies a library in, replacing any damaged copy, and returns its hash. It needs the WriterLock.
  std::string add(const std::filesystem::path& library) const;
  std::string add_text(const std::string& text) const;

  const std::filesystem::path& folder() const { return folder_; }
  std::filesystem::path path(const std::string& hash) const;

  // Returns why the archived library must not be loaded, or empty text if it is whole. The library
  // is code, so its contents are checked against its name.
  std::string problem(const std::string& hash) const;

  std::vector<std::string> hashes() const;

 private:
  std::string take_in(const std::string& what,
                      const std::function<void(const std::filesystem::path&)>& write) const;

  std::filesystem::path folder_;
};

}  // namespace opbench::results
