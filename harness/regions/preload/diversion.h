#pragma once

namespace opbench::harness::preload {

// Where an `if` clause is false, code from Clang tells the runtime, and then calls the region's
// body itself. This is that call. It is known only on x86-64.
class DirectCall {
 public:
  // Looks for it just after this place in the code.
  explicit DirectCall(const void* after);

  // Returns the function that it calls, or null if it was not found.
  const void* body() const { return body_; }

  // Makes it call `stand_in` from now on, with the body in place of its second argument. Returns
  // false if the code cannot be changed.
  bool divert(const void* stand_in);

 private:
  char* distance_ = nullptr;  // This is the instruction's operand.
  const void* body_ = nullptr;
  bool is_diverted_ = false;
};

}  // namespace opbench::harness::preload
