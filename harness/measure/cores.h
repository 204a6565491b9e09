#pragma once

#include <string>

#include "harness/load/library.h"

namespace opbench::harness {

// What was seen of the cores while a team was timed.
struct CoreReport {
  int team = 1;
  int usable_cpus = 1;
  double wait_share = 0;       // Of the wall time: how long threads were ready but not running.
  double canary_slowdown = 1;  // The time of the same work on every thread, over that on one.
};

// Why parallel timings cannot be trusted, or empty if they can.
std::string distrust(const CoreReport& report);

// Watches the cores through a library's own OpenMP team: its idle threads spin, and would get in
// the way of any others.
class Cores {
 public:
  Cores(const LoadedLibrary& library, int usable_cpus);

  // Starts or wakes a team and waits, within limits, until its threads have a core each. 0 is the
  // default team.
  void warm(int team);

  // How many of so many threads the OpenMP runtime grants now. OMP_DYNAMIC, OMP_THREAD_LIMIT and
  // OMP_MAX_ACTIVE_LEVELS can make that fewer, and a library reports only what it asked for.
  int granted(int threads) const;

  void start_watching();
  CoreReport finish_watching(int team) const;

 private:
  using Fork = void (*)(void (*)(void*), void*, unsigned threads, unsigned flags);

  double canary_slowdown(int team, int tries) const;

  Fork fork_;
  int usable_cpus_;
  int default_team_;
  bool warmed_ = false;
  double started_ns_ = 0;
  double waited_ns_ = 0;
};

}  // namespace opbench::harness
