#pragma once

#include <cstdint>
#include <memory>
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

  // Gives the file the size of a T, and maps it. It starts as zeros.
  template <class T>
  std::shared_ptr<T> map() const {
    return std::static_pointer_cast<T>(map(sizeof(T)));
  }

  // Returns a path by which our children can open the same file, while the descriptor lives.
  static std::string path_of(const Descriptor& descriptor);

 private:
  std::shared_ptr<void> map(std::size_t bytes) const;

  Descriptor descriptor_;
};

}  // namespace opbench::harness
