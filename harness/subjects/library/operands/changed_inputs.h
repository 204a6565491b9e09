#pragma once

#include <string>
#include <vector>

#include "harness/subjects/library/operands/workspace.h"

namespace opbench::harness {

// While this lives, a few scattered elements of each input that is not constant have other values.
// A check samples those places, so it finds a kernel that has kept a result, even if that kernel
// watches some of its input for changes.
class ChangedInputs {
 public:
  explicit ChangedInputs(const Operands& operands);
  ChangedInputs(const ChangedInputs&) = delete;
  ChangedInputs& operator=(const ChangedInputs&) = delete;
  ~ChangedInputs();

 private:
  std::vector<std::pair<char*, std::string>> old_values_;
};

// Says what it means if a kernel is right only on the inputs that it first saw.
inline constexpr const char* kStaleAdvice =
    "; if its set-up packs an input, declare that one constant";

}  // namespace opbench::harness
