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
// runs as fast beside a hyperthread sibling as alone.
void canary(void* /*unused*/) {
  std::uint64_t state = 3;
  for (int i = 0; i < 100'000; ++i) {
    state *= state;
    asm volatile("" : "+r"(state));
  }
}

}  // namespace

// It is read around every turn, so the files stay open. The wait is the second number in each.
std::function<double(bool)> watch_run_queue() {
  using Files = std::vector<Descriptor>;
  return [own = std::make_shared<Files>(), team = std::make_shared<Files>()](bool all) {
    Files& files = all ? *team : *own;
    for (const pid_t thread : !files.empty() ? std::vector<pid_t>()
                              : all          ? threads_of(getpid())
                                             : std::vector{gettid()}) {
      const int file =
          open(fmt::format("/proc/self/task/{}/schedstat", thread).c_str(), O_RDONLY | O_CLOEXEC);
      if (file >= 0) files.emplace_back(file);
    }
    double total = 0;
    for (const Descriptor& file : files) {
      std::array<char, 96> text{};
      if (pread(file.get(), text.data(), text.size() - 1, 0) <= 0) continue;
      char* rest = nullptr;
      std::strtod(text.data(), &rest);
      total += std::strtod(rest, nullptr);
    }
    return total;
  };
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
    fork_(canary, nullptr, static_cast<unsigned>(team), 0);
    const double middle = steady_ns();
    canary(nullptr);
    alone = std::min(alone, steady_ns() - middle);
    together = std::min(together, middle - start);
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
