#pragma once

#include <stdexcept>

namespace opbench::results {

// Something that the user gave is wrong: an option, a file, a name. The message says how to mend
// it.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace opbench::results
