// Each thread gets a timer, whose signal records its stack. That needs no permission, whereas most
// containers forbid perf_event. Only the hardware counters come from there.

#include <dirent.h>
#include <execinfo.h>
#include <linux/perf_event.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <map>

#include "harness/probe/preload/preload.h"

namespace opbench::harness::preload {
namespace {

// This is a prime number, so that the samples keep step with no loop of a round length.
constexpr long kPeriodNs = 250'007;
// The handler and the kernel's trampoline come first in a backtrace.
constexpr int kOwnFrames = 2;

using Counts = std::array<std::int64_t, kHardwareEvents.size()>;

// Reads and clears the flags that stick once an operand or a result was a denormal.
bool take_denormal_flags([[maybe_unused]] ucontext_t& context) {
#ifdef __x86_64__
  constexpr unsigned kOperand = 1U << 1;
  constexpr unsigned kUnderflow = 1U << 4;
  constexpr unsigned kFlushToZero = 1U << 15;
  unsigned& status = context.uc_mcontext.fpregs->mxcsr;
  const unsigned flags = kOperand | ((status & kFlushToZero) == 0 ? kUnderflow : 0);
  return (std::exchange(status, status & ~flags) & flags) != 0;
#else
  return false;
#endif
}

// A thread that waits for work is no part of the profile.
bool has_been_running() {
  static thread_local std::int64_t before_ns = 0;
  timespec now{};
  syscall(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, &now);
  const std::int64_t now_ns = now.tv_sec * 1'000'000'000 + now.tv_nsec;
  return now_ns - std::exchange(before_ns, now_ns) > kPeriodNs / 2;
}

void take_sample(int /*signal*/, siginfo_t* /*info*/, void* context) {
  const int error = errno;
  const bool met_denormals = take_denormal_flags(*static_cast<ucontext_t*>(context));
  if (is_in_interval && (is_calling || has_been_running()) &&
      record->totals.stacks < record->stacks.size() - 1024) {
    ProbeRecord::Stack& stack = record->stacks[record->totals.stacks++];
    std::array<void*, std::tuple_size_v<decltype(stack.addresses)> + kOwnFrames> frames{};
    const int found = backtrace(frames.data(), static_cast<int>(frames.size()));
    stack = {gettid(), 0, is_calling, met_denormals, {}};
    for (auto* frame = &frames[kOwnFrames]; frame < frames.data() + found; ++frame)
      stack.addresses[stack.depth++] = reinterpret_cast<std::uint64_t>(*frame);
  }
  errno = error;
}

class Sampling {
 public:
  Sampling() {
    // The first backtrace loads the unwinder, which a signal's handler must not do.
    std::array<void*, 1> frame{};
    backtrace(frame.data(), 1);
    struct sigaction action {};
    action.sa_sigaction = take_sample;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    sigaction(SIGPROF, &action, nullptr);
    constexpr std::array kEvents{PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS,
                                 PERF_COUNT_HW_CACHE_MISSES, PERF_COUNT_HW_BRANCH_MISSES};
    for (std::size_t i = 0; i < kEvents.size(); ++i) {
      perf_event_attr event{};
      event.type = PERF_TYPE_HARDWARE;
      event.size = sizeof event;
      event.config = kEvents[i];
      event.exclude_kernel = event.exclude_hv = event.pinned = 1;
      counters_[i] =
          static_cast<int>(syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
    }
  }

  void start() {
    if (is_time_to_look()) arm_new_threads();
    faults_ = page_faults();
    counts_ = read_counters();
  }

  void stop() {
    const Counts now = read_counters();
    for (std::size_t i = 0; i < now.size(); ++i)
      record->totals.hardware[i] += std::max<std::int64_t>(now[i] - counts_[i], 0);
    record->totals.page_faults += page_faults() - faults_;
  }

  void release() {
    for (const auto& entry : std::exchange(timers_, {})) timer_delete(entry.second);
  }

 private:
  static std::int64_t page_faults() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_minflt + usage.ru_majflt;
  }

  // A counter that the machine lacks stays 0.
  Counts read_counters() const {
    Counts counts{};
    for (std::size_t i = 0; i < counts.size(); ++i) {
      if (counters_[i] >= 0 && read(counters_[i], &counts[i], sizeof counts[i]) <= 0) counts[i] = 0;
    }
    return counts;
  }

  void arm_new_threads() {
    DIR* threads = opendir("/proc/self/task");
    if (threads == nullptr) return;
    while (const dirent* entry = readdir(threads)) {
      const pid_t thread = std::atoi(entry->d_name);
      sigevent event{};
      event.sigev_notify = SIGEV_THREAD_ID;
      event.sigev_signo = SIGPROF;
      event._sigev_un._tid = thread;
      timer_t timer{};
      if (thread == 0 || timers_.contains(thread) ||
          timer_create(CLOCK_MONOTONIC, &event, &timer) != 0)
        continue;
      const itimerspec period{{0, kPeriodNs}, {0, kPeriodNs}};
      timer_settime(timers_[thread] = timer, 0, &period, nullptr);
    }
    closedir(threads);
  }

  std::map<pid_t, timer_t> timers_;
  std::array<int, kHardwareEvents.size()> counters_{};
  std::int64_t faults_ = 0;
  Counts counts_{};
};

Sampling& sampling() {
  static Sampling made;
  return made;
}

}  // namespace

void start_sampling() { sampling().start(); }
void stop_sampling() { sampling().stop(); }
void release_timers() { sampling().release(); }

}  // namespace opbench::harness::preload

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" [[gnu::visibility("default")]] int pthread_create(pthread_t* thread,
                                                             const pthread_attr_t* attributes,
                                                             void* (*start)(void*),
                                                             void* argument) noexcept {
  using namespace opbench::harness::preload;
  static int (*known)(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*) = nullptr;
  if (is_in_interval) ++record->totals.threads_started;
  return next(known, "pthread_create")(thread, attributes, start, argument);
}
