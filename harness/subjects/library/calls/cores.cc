#include "harness/subjects/library/calls/cores.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstdlib>

#include <fmt/format.h>

#include "harness/process/cpus.h"
#include "harness/process/subprocess.h"

namespace opbench::harness {
namespace {

constexpr double kMaxCanarySlowdown = 1.5;

// The canary is one chain of dependent steps. It needs a core's time but few of its units, so it
// runs as fast beside a hyperthread sibling as alone. Cores may be of several kinds, so it notes
// the most CPU time that any thread took.
void canary(void* slowest) {
  const pid_t thread = gettid();
  const double before = thread_cpu_ns(thread);
  std::uint64_t state = 3;
  for (int i = 0; i < 100'000; ++i) {
    state *= state;
    asm volatile("" : "+r"(state));
  }
  const double ns = thread_cpu_ns(thread) - before;
  auto& most = *static_cast<std::atomic<double>*>(slowest);
  for (double known = most; known < ns && !most.compare_exchange_weak(known, ns);) {
  }
}

}  // namespace

void RunQueue::Threads::open(const std::vector<pid_t>& threads) {
  for (const pid_t thread : threads) {
    const int file =
        ::open(fmt::format("/proc/self/task/{}/schedstat", thread).c_str(), O_RDONLY | O_CLOEXEC);
    if (file >= 0) files.emplace_back(Descriptor(file), NAN);
  }
}

// It is read around every turn, so the files stay open. The wait is the second number in each. A
// team is held up by its longest wait, and the sum would grow with its size.
double RunQueue::waited_ns(bool all) {
  Threads& threads = all ? team_ : own_;
  if (threads.files.empty()) threads.open(all ? threads_of(getpid()) : std::vector{gettid()});
  double longest = 0;
  for (auto& [file, before] : threads.files) {
    std::array<char, 96> text{};
    // The runtime may have ended the thread.
    if (pread(file.get(), text.data(), text.size() - 1, 0) <= 0) continue;
    char* rest = nullptr;
    std::strtod(text.data(), &rest);
    const double now = std::strtod(rest, nullptr);
    longest = std::fmax(longest, now - std::exchange(before, now));
  }
  return threads.waited_ns += longest;
}

// GOMP_parallel starts a parallel region in GCC's runtime. LLVM's and Intel's export it too.
Cores::Cores(const LoadedLibrary& library, int usable_cpus)
    : fork_(reinterpret_cast<Fork>(library.symbol("GOMP_parallel"))),
      pause_(reinterpret_cast<int (*)(int)>(library.symbol("omp_pause_resource_all"))),
      usable_cpus_(usable_cpus),
      default_team_(std::min(library.description().openmp_threads, usable_cpus)) {}

double Cores::canary_slowdown(int team, int tries) const {
  if (fork_ == nullptr || team < 2 || team > usable_cpus_) return 1;
  const double deadline = steady_ns() + tries * 1e6;
  double alone = HUGE_VAL;
  double together = HUGE_VAL;
  for (int i = 0; i < tries; ++i) {
    const double start = steady_ns();
    std::atomic<double> slowest = 0;
    fork_(canary, &slowest, static_cast<unsigned>(team), 0);
    together = std::min(together, steady_ns() - start);
    alone = std::min(alone, slowest.load());
    if (together <= kMaxCanarySlowdown * alone || (i > 0 && steady_ns() > deadline)) break;
  }
  return together / alone;
}

void Cores::warm(int team) {
  // A new thread may start on its parent's core, and takes the scheduler a while to move.
  canary_slowdown(team == 0 ? default_team_ : team, warmed_ ? 5 : 200);
  warmed_ = true;
}

int Cores::granted(int threads) const {
  if (fork_ == nullptr || threads < 2) return threads;
  std::atomic<int> count = 0;
  fork_([](void* counter) { ++*static_cast<std::atomic<int>*>(counter); }, &count,
        static_cast<unsigned>(threads), 0);
  return count;
}

void Cores::disband() {
  constexpr int kSoftPause = 1;
  if (pause_ != nullptr) pause_(kSoftPause);
  warmed_ = false;
}

bool Cores::run_together(int team, const std::function<void(int)>& work) const {
  struct Shared {
    const std::function<void(int)>& work;
    std::atomic<int> parts = 0;
  } shared{work};
  const auto start = [](void* data) {
    Shared& own = *static_cast<Shared*>(data);
    own.work(own.parts++);
  };
  if (team == 1) {
    start(&shared);
  } else if (fork_ != nullptr) {
    fork_(start, &shared, static_cast<unsigned>(team), 0);
  }
  return shared.parts == team;
}

std::string Cores::distrust(int team, bool was_busy) {
  if (!warmed_ && team > 1) warm(team);
  return distrust_of(team, usable_cpus_, was_busy,
                     !was_busy && canary_slowdown(team, 3) > kMaxCanarySlowdown);
}

}  // namespace opbench::harness
