// Each thread gets the processor's counters, which its later threads and children inherit.

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <utility>

#include "harness/probe/preload/preload.h"

namespace opbench::harness::preload {
namespace {

// This is what reading a counter gives.
struct Reading {
  std::int64_t count = 0;
  std::int64_t enabled_ns = 0;
  std::int64_t running_ns = 0;
};

struct Counter {
  std::size_t event;
  int descriptor;
  Reading before = {};

  Reading take() {
    Reading now;
    if (read(descriptor, &now, sizeof now) != sizeof now) return {};
    const Reading old = std::exchange(before, now);
    return {now.count - old.count, now.enabled_ns - old.enabled_ns,
            now.running_ns - old.running_ns};
  }
};

// A machine may lack any of them.
std::vector<Counter> open_counters() {
  constexpr std::array kEvents{PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS,
                               PERF_COUNT_HW_CACHE_MISSES, PERF_COUNT_HW_BRANCH_MISSES};
  std::vector<Counter> counters;
  if (record->follows_processes && std::atol(std::getenv(kProbeParentVariable)) != getppid())
    return counters;
  for (const pid_t thread : own_threads()) {
    for (std::size_t i = 0; i < kEvents.size(); ++i) {
      perf_event_attr event{};
      event.type = PERF_TYPE_HARDWARE;
      event.size = sizeof event;
      event.config = kEvents[i];
      event.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
      event.exclude_kernel = event.exclude_hv = event.inherit = 1;
      const auto descriptor = static_cast<int>(
          syscall(SYS_perf_event_open, &event, thread, -1, -1, PERF_FLAG_FD_CLOEXEC));
      if (descriptor >= 0) counters.push_back({i, descriptor});
      if (descriptor < 0 && errno == EMFILE) record->totals.has_partial_counts = true;
    }
  }
  return counters;
}

// They are never destroyed, since a command's interval lasts until its very end.
std::vector<Counter>& counters() {
  static auto& made = *new std::vector(open_counters());
  return made;
}

}  // namespace

void start_counting() {
  for (Counter& counter : counters()) counter.take();
}

// On a processor with two kinds of core, a counter runs on only one kind.
void stop_counting() {
  for (Counter& counter : counters()) {
    const Reading reading = counter.take();
    record->totals.hardware[counter.event] += reading.count;
    if (100 * reading.running_ns < 99 * reading.enabled_ns)
      record->totals.has_partial_counts = true;
  }
}

}  // namespace opbench::harness::preload
