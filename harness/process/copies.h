#pragma once

#include <list>
#include <map>

#include "harness/names.h"
#include "harness/process/memory_file.h"
#include "harness/process/mirror.h"

namespace opbench::harness {

// A file keeps its physical pages, which decide what its code shares cache sets with. All processes
// of a build would have that bias, and confirm it. So each pass runs its own copies.
class Copies {
 public:
  // Copies the files into memory. Builds that have a file in common get the same copy of it.
  BuildFile of(BuildFile file);

  // Does the same for a program's libraries. The program itself is copied to a mirror.
  BuildFile of_program(const BuildFile& file);

 private:
  void replace(std::string& path);

  std::map<std::string, MemoryFile> files_;
  std::list<Mirror> mirrors_;
};

// Makes the next process read a file into other pages. This serves where a copy would not run.
void drop_cached_pages(const std::string& path);

}  // namespace opbench::harness
