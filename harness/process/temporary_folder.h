#pragma once

#include <filesystem>
#include <optional>

#include "harness/process/subprocess.h"

namespace opbench::harness {

// This folder is removed with the object, or with our process if that is killed.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const std::string& prefix);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  TemporaryFolder(const std::string& prefix, std::pair<Descriptor, Descriptor> sockets);

  std::filesystem::path path_;
  std::optional<Descriptor> lifeline_;
  Subprocess remover_;  // It waits for the lifeline to close.
};

}  // namespace opbench::harness
