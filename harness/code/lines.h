#pragma once

#include <cstdint>
#include <string>

namespace opbench::harness {

struct SourceLine {
  std::string file;
  int line = 0;
};

// Returns where the function at this address begins in its source. It has no line if the file has
// no debugging information for it.
SourceLine first_line_of(const std::string& path, std::uint64_t address);

}  // namespace opbench::harness
