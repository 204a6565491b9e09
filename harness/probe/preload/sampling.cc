// Each thread gets a timer, whose signal records its stack. That needs no permission, whereas most
// containers forbid perf_event.

#include <dirent.h>
#include <execinfo.h>
#include <link.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <map>
#include <memory>
#include <mutex>

#include "harness/probe/preload/preload.h"

namespace opbench::harness::preload {
namespace {

// The handler and the kernel's trampoline come first in a backtrace.
constexpr int kOwnFrames = 2;

constexpr std::size_t kMostPythonBytes = 16384;

ProbeRecord::Path own_program{};
thread_local bool is_new_thread = false;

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

std::int64_t thread_cpu_ns() {
  timespec now{};
  syscall(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

std::size_t index_of_file(const char* path) {
  const std::size_t count = std::min<std::size_t>(record->file_count, record->files.size());
  for (std::size_t i = 1; i < count; ++i) {
    if (std::strcmp(record->files[i].data(), path) == 0) return i;
  }
  const std::uint32_t index = record->file_count++;
  if (index >= record->files.size()) return 0;
  std::strncpy(record->files[index].data(), path, record->files[index].size() - 1);
  return index;
}

// A process may end, or become another, at any time. So its addresses are resolved at once.
int resolve_frames(dl_phdr_info* object, std::size_t /*size*/, void* data) {
  auto& stack = *static_cast<ProbeRecord::Stack*>(data);
  for (const auto& part : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    if (part.p_type != PT_LOAD || (part.p_flags & PF_X) == 0) continue;
    std::size_t file = 0;
    for (ProbeRecord::Frame& frame : std::span(stack.frames).first(stack.depth)) {
      const std::uint64_t offset = frame.offset - object->dlpi_addr;
      if (frame.file != 0 || offset - part.p_vaddr >= part.p_memsz) continue;
      if (file == 0)
        file = index_of_file(object->dlpi_name[0] == '\0' ? own_program.data() : object->dlpi_name);
      frame = {file, offset};
    }
  }
  return 0;
}

[[gnu::always_inline]] inline void record_stack(bool met_denormals) {
  std::array<char, kMostPythonBytes> python;
  ProbeRecord::Totals& totals = record->totals;
  if (totals.stacks > record->stacks.size() - 1024 || totals.text_size > record->text.size() / 2)
    return;
  std::array<void*, std::tuple_size_v<decltype(ProbeRecord::Stack::frames)> + kOwnFrames> frames{};
  const int found = backtrace(frames.data(), static_cast<int>(frames.size()));
  const auto size = static_cast<std::uint32_t>(write_python_stack(python));
  ProbeRecord::Stack& stack = record->stacks[totals.stacks++];
  stack = {is_new_thread ? -gettid() : gettid(), 0,    is_calling, met_denormals,
           totals.text_size.fetch_add(size),     size, {}};
  std::copy_n(python.begin(), size, &record->text[stack.python_begin]);
  // An outer frame's address is where its call returns to, which may lie past the function.
  for (auto* frame = &frames[kOwnFrames]; frame < frames.data() + found; ++frame, ++stack.depth)
    stack.frames[stack.depth] = {
        0, reinterpret_cast<std::uint64_t>(*frame) - (stack.depth > 0 ? 1 : 0)};
  dl_iterate_phdr(resolve_frames, &stack);
}

itimerspec period() {
  const timespec time{record->period_ns / 1'000'000'000, record->period_ns % 1'000'000'000};
  return {time, time};
}

// A thread that waits for work is no part of the profile. The calling one is, unless it belongs to
// a command and waits for the command's other threads or processes.
void take_sample(int /*signal*/, siginfo_t* info, void* context) {
  static thread_local std::int64_t cpu_ns = 0;
  static thread_local std::uint32_t stacks = 0;
  const int error = errno;
  const bool met_denormals = take_denormal_flags(*static_cast<ucontext_t*>(context));
  const bool counts_waits =
      is_calling && (!record->follows_processes || stacks == record->totals.stacks);
  if (is_in_interval && (counts_waits || thread_cpu_ns() - cpu_ns > record->period_ns / 2))
    record_stack(met_denormals);
  // The period starts again, so that a deep stack does not gain by the time that it took to read.
  const itimerspec next = period();
  syscall(SYS_timer_settime, info->si_timerid, 0, &next, nullptr);
  cpu_ns = thread_cpu_ns();
  stacks = record->totals.stacks;
  errno = error;
}

class Sampling {
 public:
  Sampling() {
    // The first backtrace loads the unwinder, which a signal's handler must not do.
    std::array<void*, 1> frame{};
    backtrace(frame.data(), 1);
    if (readlink("/proc/self/exe", own_program.data(), own_program.size() - 1) < 0)
      own_program = {};
    prepare_python_stacks();
    struct sigaction action {};
    action.sa_sigaction = take_sample;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    sigaction(SIGPROF, &action, nullptr);
  }

  void start() {
    for (const pid_t thread : is_time_to_look() ? own_threads() : std::vector<pid_t>()) arm(thread);
    faults_ = page_faults();
    start_counting();
  }

  void stop() {
    stop_counting();
    record->totals.page_faults += page_faults() - faults_;
  }

  void arm(pid_t thread) {
    const std::scoped_lock lock(mutex_);
    sigevent event{};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = SIGPROF;
    event._sigev_un._tid = thread;
    timer_t timer{};
    if (timers_.contains(thread) || timer_create(CLOCK_MONOTONIC, &event, &timer) != 0) return;
    const itimerspec first = period();
    timer_settime(timers_[thread] = timer, 0, &first, nullptr);
  }

  // A child has none of its parent's timers, nor the thread that may hold the lock.
  void arm_after_fork() {
    std::construct_at(&mutex_);
    std::construct_at(&timers_);
    faults_ = 0;
    arm(gettid());
  }

  // Deletes the timer of one thread, or of all.
  void release(pid_t thread = 0) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(timers_, [&](const auto& entry) {
      return (thread == 0 || entry.first == thread) && timer_delete(entry.second) == 0;
    });
  }

 private:
  static std::int64_t page_faults() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_minflt + usage.ru_majflt;
  }

  std::mutex mutex_;
  std::map<pid_t, timer_t> timers_;
  std::int64_t faults_ = 0;
};

// It is never destroyed, since a command's interval lasts until its very end.
Sampling* sampling() {
  static auto* made = new Sampling;
  return made;
}

struct ThreadStart {
  void* (*function)(void*);
  void* argument;
};

void* run_sampled(void* data) {
  const ThreadStart start = *std::unique_ptr<ThreadStart>(static_cast<ThreadStart*>(data));
  is_new_thread = true;
  sampling()->arm(gettid());
  void* result = start.function(start.argument);
  sampling()->release(gettid());
  return result;
}

}  // namespace

std::vector<pid_t> own_threads() {
  std::vector<pid_t> threads;
  DIR* folder = opendir("/proc/self/task");
  if (folder == nullptr) return threads;
  while (const dirent* entry = readdir(folder)) {
    if (const pid_t thread = std::atoi(entry->d_name); thread != 0) threads.push_back(thread);
  }
  closedir(folder);
  return threads;
}

void start_sampling() {
  [[maybe_unused]] static const bool follows_forks =
      record->follows_processes &&
      pthread_atfork(nullptr, nullptr, [] { sampling()->arm_after_fork(); }) == 0;
  sampling()->start();
}

void stop_sampling() { sampling()->stop(); }
void release_timers() { sampling()->release(); }

}  // namespace opbench::harness::preload

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" [[gnu::visibility("default")]] int pthread_create(pthread_t* thread,
                                                             const pthread_attr_t* attributes,
                                                             void* (*start)(void*),
                                                             void* argument) noexcept {
  using namespace opbench::harness;
  using namespace preload;
  static int (*known)(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*) = nullptr;
  if (is_in_interval) ++record->totals.threads_started;
  if (is_in_interval && record->instrument == Instrument::kSampler)
    argument = new (std::nothrow) ThreadStart{std::exchange(start, run_sampled), argument};
  return next(known, "pthread_create")(thread, attributes, start, argument);
}
