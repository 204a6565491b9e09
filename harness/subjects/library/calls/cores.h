#pragma once

#include <functional>
#include <string>

#include "harness/pairing/clock.h"
#include "harness/process/subprocess.h"
#include "harness/subjects/library/load/library.h"

namespace opbench::harness {

// This is a clock of the time that threads of this process are ready but not running.
class RunQueue {
 public:
  // Returns the time of this thread, or else of all.
  double waited_ns(bool all);

 private:
  struct Threads {
    void open(const std::vector<pid_t>& threads);

    std::vector<std::pair<Descriptor, double>> files;  // Each has the wait that it last gave.
    double waited_ns = 0;
  };

  Threads own_;
  Threads team_;
};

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
