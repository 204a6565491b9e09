// All of a build's code is filled with breakpoints, and each instruction is put back when it is
// first reached. A loop therefore stops once for each of its instructions, and then runs at full
// speed. No symbols are needed: Google Benchmark writes its file's heading just before the
// benchmark begins, and asks the kernel for the CPU time whenever its timer starts or stops.

#include "harness/subjects/program/trace.h"

#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <csignal>

#include "harness/subjects/program/fresh.h"
#include "harness/subjects/program/instruction.h"
#include "harness/system/interrupt.h"

namespace opbench::harness {
namespace {

// This is long enough to reach the code that only some iterations take.
constexpr double kTracedSeconds = 0.02;
// Code that first ran off the clock gets its breakpoints back at this many starts of the timer.
constexpr int kWatchedStarts = 3;
constexpr int kSyscallStop = SIGTRAP | 0x80;

class Tracer {
 public:
  Tracer(const Launch& launch, const Executable& executable, const MemoryFile& results)
      : id_(launch.id()),
        options_(executable.options),
        results_(results),
        tracee_(id_, executable.file) {
    sigemptyset(&children_);
    sigaddset(&children_, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &children_, &former_mask_);
  }
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;

  // A traced process can be reaped only after its tracer has reaped its other threads.
  ~Tracer() {
    kill(-id_, SIGKILL);
    while (const auto event = next_event(0)) {
      if (WIFSTOPPED(event->second)) ptrace(PTRACE_CONT, event->first, nullptr, nullptr);
    }
    pthread_sigmask(SIG_SETMASK, &former_mask_, nullptr);
  }

  Trace run() {
    const double deadline = steady_ns() + 1e9 * options_.timeout_seconds;
    while (!has_ended_) {
      check_interrupts();
      if (steady_ns() > deadline) throw ProgramFault("its trace timed out");
      if (const auto event = next_event(WNOHANG)) {
        if (WIFSTOPPED(event->second)) resume(event->first, handle(event->first, event->second));
      } else if (const timespec pause{0, 100'000'000}; !has_ended_) {
        options_.heartbeat();
        sigtimedwait(&children_, nullptr, &pause);
      }
    }
    return trace_;
  }

 private:
  // Returns a thread and its status. The end of the process is left for its Launch to collect.
  std::optional<std::pair<pid_t, int>> next_event(int flags) {
    siginfo_t info{};
    const int failure =
        waitid(P_PGID, static_cast<id_t>(id_), &info, WEXITED | WNOWAIT | __WALL | flags);
    has_ended_ =
        (failure != 0 && errno != EINTR) || (info.si_pid == id_ && info.si_code != CLD_TRAPPED);
    if (has_ended_ || (info.si_pid == 0 && flags == WNOHANG)) return std::nullopt;
    int status = 0;
    if (info.si_pid != 0) waitpid(info.si_pid, &status, __WALL);
    return std::pair(info.si_pid, status);
  }

  void resume(pid_t thread, long signal) const {
    ptrace(thread == id_ ? PTRACE_SYSCALL : PTRACE_CONT, thread, nullptr, signal);
  }

  // Returns the signal to pass on, or 0.
  int handle(pid_t thread, int status) {
    if (!std::exchange(has_options_, true)) {
      ptrace(PTRACE_SETOPTIONS, id_, nullptr,
             long{PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC |
                  PTRACE_O_EXITKILL});
      return 0;
    }
    const int signal = WSTOPSIG(status);
    // An event has a number above the signal, and a new thread begins with SIGSTOP.
    if (status >> 16 != 0 || signal == SIGSTOP) return 0;
    if (signal != SIGTRAP && signal != kSyscallStop) return signal;
    user_regs_struct registers{};
    if (ptrace(PTRACE_GETREGS, thread, nullptr, &registers) != 0) return 0;
    if (signal == kSyscallStop) {
      on_syscall(registers);
      return 0;
    }
    const std::span<const std::uint8_t> code = tracee_.code_at(--registers.rip);
    if (code.empty() || code[0] == 0xcc) return SIGTRAP;
    on_breakpoint(registers);
    ptrace(PTRACE_SETREGS, thread, nullptr, &registers);
    return 0;
  }

  void on_syscall(const user_regs_struct& registers) {
    if (!has_begun_ && results_.size() > 0) {
      has_begun_ = true;
      tracee_.cover_new_code();
    }
    const bool has_succeeded = registers.rax == 0;
    if (!has_begun_ || registers.orig_rax != SYS_clock_gettime || !has_succeeded ||
        (registers.rdi != CLOCK_THREAD_CPUTIME_ID && registers.rdi != CLOCK_PROCESS_CPUTIME_ID))
      return;
    is_timing_ = !is_timing_;
    if (!is_timing_ || ++starts_ > kWatchedStarts) return;
    tracee_.cover_new_code();
    // Only the first byte is covered, since another thread may be executing the instruction.
    for (const std::uint64_t address : std::exchange(untimed_, {})) tracee_.cover(address, 1);
  }

  // What runs between timings is mostly Google Benchmark's arithmetic on times, and is left out.
  void on_breakpoint(const user_regs_struct& registers) {
    const Step step = describe_step(tracee_, registers);
    tracee_.uncover(registers.rip, step.length);
    if (!is_timing_) untimed_.push_back(registers.rip);
    // Two threads may reach one breakpoint together.
    if (is_timing_ ? !timed_.insert(registers.rip).second : starts_ > 0) return;
    trace_.work.insert(step.work.begin(), step.work.end());
    if (is_timing_) trace_.places.insert(step.places.begin(), step.places.end());
  }

  pid_t id_;
  const ProcessOptions& options_;
  const MemoryFile& results_;
  Tracee tracee_;
  sigset_t children_{};
  sigset_t former_mask_{};
  bool has_options_ = false;
  bool has_begun_ = false;
  bool has_ended_ = false;
  bool is_timing_ = false;
  int starts_ = 0;
  std::vector<std::uint64_t> untimed_;
  std::unordered_set<std::uint64_t> timed_;
  Trace trace_;
};

}  // namespace

Trace trace(const Executable& executable, const std::string& benchmark, unsigned heap_offset) {
  const MemoryFile results("opbench-results");
  Launch launch(executable,
                {.flags = flags_to_run(executable, benchmark, results, kTracedSeconds, 1),
                 .heap_offset = heap_offset,
                 .is_traced = true});
  Trace found = Tracer(launch, executable, results).run();
  if (launch.finish() != 0) throw ProgramFault("under the trace, " + launch.describe_end());
  if (found.places.empty()) throw ProgramFault("the trace saw none of its code");
  return found;
}

}  // namespace opbench::harness
