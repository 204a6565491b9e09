#pragma once

#include "harness/subjects/launch/live.h"

namespace opbench::harness {

// A relinked program keeps its process from one case to the next, for as long as that is safe.
class RelinkedProgram {
 public:
  explicit RelinkedProgram(const Executable& executable) : executable_(executable) {}

  // The runner times the case that has this place in the list, until release() is called.
  Runner runner(std::size_t index);
  void release();

 private:
  Outcome take_turn(std::size_t index, const Turn& turn);
  Outcome probe(std::size_t index, const Turn& turn);

  const Executable& executable_;
  std::optional<LiveProcess> process_;
  bool is_prepared_ = false;
  bool is_spoilt_ = false;  // This case has left something behind that would disturb the next.
  double start_ns_ = 0;
};

}  // namespace opbench::harness
