#include "harness/system/cpus.h"

#include <algorithm>
#include <atomic>
#include <fstream>
#include <thread>
#include <vector>

#include <fmt/format.h>

#include "harness/timing/meter.h"
#include "opbench/ops/quota.h"

namespace opbench::harness {
namespace {

// This spans several of the scheduler's slices, so a thread that shares its CPU must wait.
constexpr double kTrialNs = 12e6;
constexpr double kMostWaitedShare = 0.2;

double waited_ns() {
  double running = 0;
  double waiting = 0;
  std::ifstream("/proc/thread-self/schedstat") >> running >> waiting;
  return waiting;
}

bool is_free(int cpu) {
  const Pin pin(0, cpu);
  const double before = waited_ns();
  for (const double end = steady_ns() + kTrialNs; steady_ns() < end;) {
  }
  return waited_ns() - before < kMostWaitedShare * kTrialNs;
}

}  // namespace

Pin::Pin(pid_t thread, int cpu) : thread_(thread) {
  sched_getaffinity(thread, sizeof former_, &former_);
  cpu_set_t only{};
  CPU_SET(static_cast<std::size_t>(cpu), &only);
  sched_setaffinity(thread, sizeof only, &only);
}

Pin::~Pin() { sched_setaffinity(thread_, sizeof former_, &former_); }

std::string distrust_of_team(int team) {
  if (team < 2) return "";
  if (const int usable = ops::usable_cpus(); team > usable)
    return fmt::format("{} threads had {} usable CPU{}", team, usable, usable == 1 ? "" : "s");
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::atomic<int> free_cpus = 0;
  std::vector<std::thread> threads;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(static_cast<std::size_t>(cpu), &allowed))
      threads.emplace_back([&free_cpus, cpu] { free_cpus += is_free(cpu) ? 1 : 0; });
  }
  std::ranges::for_each(threads, &std::thread::join);
  return free_cpus < team ? "the machine was busy" : "";
}

}  // namespace opbench::harness
