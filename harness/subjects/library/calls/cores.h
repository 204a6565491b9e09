#pragma once

#include <functional>
#include <string>

#include "harness/pairing/clock.h"
#include "harness/subjects/library/load/library.h"

namespace opbench::harness {

// Returns a clock of the time that this thread, or else all threads, are ready but not running.
std::function<double(bool all)> watch_run_queue();

// This watches the cores through a library's own OpenMP team. That team's idle threads spin, and
// would get in the way of any other threads.
class Cores {
 public:
  Cores(const LoadedLibrary& library, int usable_cpus);

  // Starts or wakes a team, and waits a limited time until each of its threads has a core. A size
  // of 0 stands for the default team.
  void warm(int team);

  // Returns how many of `threads` the OpenMP runtime grants now. OMP_DYNAMIC, OMP_THREAD_LIMIT and
  // OMP_MAX_ACTIVE_LEVELS can make that fewer, and a library reports only what it asked for.
  int granted(int threads) const;

  // Ends the team's threads, whose spinning would get in the way of a kernel's own pool.
  void disband();

  // Calls `work(part)` for each part of a team at once. Returns false if there is no such team.
  bool run_together(int team, const std::function<void(int part)>& work) const;

  // Returns why the timings of a team cannot be trusted, or empty text if they can.
  std::string distrust(int team, bool was_busy);

 private:
  using Fork = void (*)(void (*)(void*), void*, unsigned threads, unsigned flags);

  double canary_slowdown(int team, int tries) const;

  Fork fork_;
  int (*pause_)(int kind);
  int usable_cpus_;
  int default_team_;
  bool warmed_ = false;
};

}  // namespace opbench::harness
