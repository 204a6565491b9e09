#pragma once

#include <stdexcept>

namespace opbench::ops {

// An Error reports a call that breaks an operator's rules, before any output is written.
class Error : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

}  // namespace opbench::ops
