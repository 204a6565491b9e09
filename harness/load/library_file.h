#pragma once

#include <string>
#include <vector>

namespace opbench::harness {

// An operator library, and how to load it.
struct LibraryFile {
  std::string path;
  // Each process loads a copy in memory of its own, as it must for timing.
  bool copied = false;
  // The shared libraries to load first, in order: a copy cannot find those beside the original.
  std::vector<std::string> needs = {};
};

}  // namespace opbench::harness
