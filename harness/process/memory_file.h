#pragma once

#include <cstdint>
#include <string>

#include "harness/process/subprocess.h"

namespace opbench::harness {

// This file lives in memory, so nothing is left behind however the process ends.
class MemoryFile {
 public:
  explicit MemoryFile(const std::string& name);

  int get() const { return descriptor_.get(); }
  std::string path() const { return path_of(descriptor_); }
  std::size_t size() const;
  // Returns the text, or its last `most` bytes.
  std::string text(std::size_t most = SIZE_MAX) const;
  // Frees the memory of all but the last `most` bytes.
  void keep_last(std::size_t most) const;

  // Returns a path by which our children can open the same file, while the descriptor lives.
  static std::string path_of(const Descriptor& descriptor);

 private:
  Descriptor descriptor_;
};

}  // namespace opbench::harness
