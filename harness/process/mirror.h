#pragma once

#include "harness/process/temporary_folder.h"

namespace opbench::harness {

// A mirror is a folder that stands for the root. It has copies of some files, and links to all that
// lies beside and above their originals. So a copy finds its neighbours as its original did.
class Mirror {
 public:
  Mirror();

  // Returns the place for a copy of the file or folder, and makes room there.
  std::filesystem::path place_for(const std::filesystem::path& original);

  // Copies `source` to the original's place, and returns that.
  std::filesystem::path copy(const std::filesystem::path& source,
                             const std::filesystem::path& original);

  // Returns what stands for the original.
  std::filesystem::path path_of(const std::filesystem::path& original) const {
    return folder_.path() / original.relative_path();
  }

 private:
  TemporaryFolder folder_;
};

}  // namespace opbench::harness
