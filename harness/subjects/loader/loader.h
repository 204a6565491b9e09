#pragma once

#include <map>

#include "harness/names.h"
#include "harness/system/memory_file.h"

namespace opbench::harness {

// This makes one process load the given shared libraries for their names, and sees what it loads.
class Loader {
 public:
  explicit Loader(std::vector<Dependency> libraries);

  // The process must be our own child, and must be started with these variables.
  std::map<std::string, std::string> variables(unsigned heap_offset = 0,
                                               const Values& folders = {}) const;

  // Returns what the process has loaded so far. The hashes are not filled in.
  std::vector<Dependency> loaded() const;

  // Returns why the process is not running the build that it was given, or else empty text.
  std::string problem(bool may_replace_itself = false) const;

 private:
  std::vector<Dependency> libraries_;
  Descriptor auditor_;
  MemoryFile log_;
};

// A file keeps its physical pages, which decide what its code shares cache sets with. All processes
// of a build would have that bias, and confirm it. So each pass runs its own copies, from memory.
class Copies {
 public:
  // Builds that have a file in common get the same copy of it.
  BuildFile of(BuildFile file);

 private:
  std::map<std::string, MemoryFile> files_;
};

}  // namespace opbench::harness
