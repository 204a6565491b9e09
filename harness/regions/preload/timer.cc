#include "harness/regions/preload/timer.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <ctime>
#include <mutex>

#include "harness/process/variables.h"

namespace opbench::harness::preload {

RegionTable* table = nullptr;

namespace {

std::mutex timer_mutex;
double timer_since_ns = 0;

int read_clock(clockid_t clock, timespec* time) {
  static const auto real =
      reinterpret_cast<decltype(&clock_gettime)>(dlsym(RTLD_NEXT, "clock_gettime"));
  return real(clock, time);
}

[[gnu::constructor]] void attach() {
  const char* path = std::getenv(kRegionTableVariable);
  const int file = path == nullptr ? -1 : open(path, O_RDWR | O_CLOEXEC);
  if (file < 0) return;
  void* memory = mmap(nullptr, sizeof(RegionTable), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (memory == MAP_FAILED || static_cast<RegionTable*>(memory)->parent != getppid()) return;
  table = static_cast<RegionTable*>(memory);
  table->process = getpid();
  pthread_atfork(nullptr, nullptr, [] { table = nullptr; });
}

// Every thread of a benchmark has a timer, and the first one's stands for all.
void switch_timer() {
  static thread_local const bool is_first = gettid() == getpid();
  if (!is_first) return;
  const std::scoped_lock lock(timer_mutex);
  RegionTable::Timer& timer = table->timer;
  timer.is_off = !timer.is_off;
  if (timer.is_off) {
    timer.ns += now_ns() - timer_since_ns;
    return;
  }
  ++timer.intervals;
  timer.steps_before_interval = timer.steps;
  timer_since_ns = now_ns();
}

void await_turn() {
  char byte = '\n';
  if (TEMP_FAILURE_RETRY(write(kSocketDescriptor, &byte, 1)) != 1 ||
      TEMP_FAILURE_RETRY(read(kSocketDescriptor, &byte, 1)) != 1)
    _exit(EXIT_FAILURE);
}

}  // namespace

double now_ns() {
  timespec time{};
  read_clock(CLOCK_MONOTONIC, &time);
  return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
}

void take_step() {
  const std::scoped_lock lock(timer_mutex);
  RegionTable::Timer& timer = table->timer;
  if (timer.steps == timer.most_steps) {
    timer.ns += now_ns() - timer_since_ns;
    await_turn();
    timer_since_ns = now_ns();
  }
  ++timer.steps;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" [[gnu::visibility("default")]] int clock_gettime(clockid_t clock,
                                                            timespec* time) noexcept {
  if ((clock == CLOCK_THREAD_CPUTIME_ID || clock == CLOCK_PROCESS_CPUTIME_ID) && table != nullptr &&
      table->timer.is_followed)
    switch_timer();
  return read_clock(clock, time);
}

}  // namespace opbench::harness::preload
