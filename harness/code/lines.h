#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

struct Dwarf;

namespace opbench::harness {

struct SourceLine {
  std::string file;
  int line = 0;
};

// This is a function whose code lies at an address, and its line there.
struct SourceFrame {
  std::string function;  // It is mangled, where the compiler has noted that.
  SourceLine place;
};

// This is a file's debugging information. It is empty if the file has none.
class SourceMap {
 public:
  explicit SourceMap(const std::string& path);

  // Returns the function that was inlined last first, and at the end the one that has the symbol.
  std::vector<SourceFrame> frames_at(std::uint64_t address) const;

  // Returns where the function at this address begins in its source. It may have no line.
  SourceLine first_line_of(std::uint64_t address) const;

 private:
  std::shared_ptr<Dwarf> dwarf_;
};

}  // namespace opbench::harness
