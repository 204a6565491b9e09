#pragma once

#include <sched.h>
#include <unistd.h>

#include <string>
#include <vector>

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

struct ThreadTimes {
  double ran_ns = 0;
  double waited_ns = 0;  // It was ready to run, but had no core.

  double ready_ns() const { return ran_ns + waited_ns; }
};

ThreadTimes times_of(pid_t thread);
std::vector<pid_t> threads_of(pid_t process);

// Moves each thread to a CPU of its own, as far as there are any, and leaves it free to move again.
// A scheduler may keep a new thread on its parent's CPU for longer than a short process lives.
void spread_threads(const std::vector<pid_t>& threads);

// Returns the threads that an OpenMP team has by default.
int default_team();
std::string describe_shortage(int team, int cpus);

// Tries a team of this size for some milliseconds. Returns why its timings cannot be trusted just
// now, or else empty text.
std::string distrust_of_team(int team);

}  // namespace opbench::harness
