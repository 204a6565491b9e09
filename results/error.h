#pragma once

#include <stdexcept>

namespace opbench::results {

// The user gave a wrong option, file or name. The message says how to fix it.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace opbench::results
