#pragma once

#include <sched.h>

#include <string>

namespace opbench::harness {

// While this object lives, a thread and the children that it starts run on one CPU only.
class Pin {
 public:
  // The thread is a process's first, or 0 for the caller.
  Pin(pid_t thread, int cpu);
  Pin(const Pin&) = delete;
  Pin& operator=(const Pin&) = delete;
  ~Pin();

 private:
  pid_t thread_;
  cpu_set_t former_{};
};

// Tries a team of this size for some milliseconds. Returns why its timings cannot be trusted just
// now, or else empty text.
std::string distrust_of_team(int team);

}  // namespace opbench::harness
