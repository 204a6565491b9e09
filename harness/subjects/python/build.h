#pragma once

#include "harness/process/temporary_folder.h"
#include "harness/subjects/python/script.h"

namespace opbench::harness {

// This is one build of a script, ready to run: its packages are copied into a folder of their own.
class UnpackedBuild {
 public:
  // The loader looks in `folders` for the shared libraries that those packages found beside them.
  UnpackedBuild(const BuildFile& file, const Values& arguments, const Values& folders,
                const ProcessOptions& options);

  // Returns a package or library that the process has loaded since the script was, and that nothing
  // keeps track of; or else empty text. `packages` are the paths of its new imports.
  std::string untracked(const Child& child, const Values& packages) const;

  Executable executable;
  Script script;
  std::string problem;  // This says why the script cannot be loaded.

 private:
  TemporaryFolder folder_{"opbench-python"};
};

// Returns the shared libraries in a package, without its extension modules.
std::vector<std::filesystem::path> libraries_in(const std::filesystem::path& package);

}  // namespace opbench::harness
