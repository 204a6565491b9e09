#pragma once

#include <filesystem>

namespace opbench::harness {

// While this lives, the process works in another folder. An empty path leaves it where it is.
class WorkingFolder {
 public:
  explicit WorkingFolder(const std::filesystem::path& folder) {
    if (!folder.empty()) std::filesystem::current_path(folder);
  }
  WorkingFolder(const WorkingFolder&) = delete;
  WorkingFolder& operator=(const WorkingFolder&) = delete;
  ~WorkingFolder() {
    std::error_code gone;
    std::filesystem::current_path(former_, gone);
  }

 private:
  std::filesystem::path former_ = std::filesystem::current_path();
};

}  // namespace opbench::harness
