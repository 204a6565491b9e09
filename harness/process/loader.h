#pragma once

#include <filesystem>
#include <map>

#include "harness/names.h"
#include "harness/process/memory_file.h"

namespace opbench::harness {

// This says where a process begins.
struct Placement {
  unsigned heap_offset = 0;
  // If this is given, the libraries lie so many bytes from their fixed place, and not at random.
  std::size_t library_gap = 0;
  int cpu = -1;  // If this is given, it starts there, and is free to move.
};

// Heap blocks lie 16 bytes apart, and only their place within a page outlasts a process.
inline unsigned heap_offset_from(std::uint64_t random) {
  return static_cast<unsigned>(random % 256) * 16;
}

// This makes one process load a build's shared libraries for their names, and follow its
// redirections. It sees what the process loads.
class Loader {
 public:
  explicit Loader(const BuildFile& file);

  // The process must be our own child, and must be started with these variables.
  void add_variables(const Placement& placement, const Values& folders, Variables& variables) const;

  // Returns what the process has loaded so far, given the folder that it started in. The hashes are
  // not filled in.
  std::vector<Dependency> loaded(const std::filesystem::path& folder) const;

  // Returns why the process is not running the build that it was given, or else empty text.
  std::string problem(bool may_replace_itself) const;

 private:
  std::vector<Dependency> libraries_;
  Descriptor auditor_;
  MemoryFile log_;
  std::optional<Descriptor> redirector_;
  std::optional<MemoryFile> redirections_;
};

// What was loaded from memory, or from a file that was then deleted, cannot be followed.
bool can_be_archived(const Dependency& dependency);

}  // namespace opbench::harness
