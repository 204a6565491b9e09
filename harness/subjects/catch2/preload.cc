// Catch2 studies its clock for most of a second in each process, and runs all benchmarks of a test
// case alike. This library replaces the C++ clocks, and gives a few readings a later time. The
// study then ends at once, samples get the length that opbench asks for, and benchmarks that are
// not measured make one call a sample. The readings that time the measured benchmark are true.
//
// Catch2 shows where it is by bursts of readings in one loop. Two of 10,001 find the clock's
// resolution. Two of 10,000 find its cost, and one more precedes each benchmark's samples.

#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>

#include "harness/subjects/catch2/pace.h"

namespace {

using opbench::harness::Pace;

constexpr int kBurst = 10'000;
constexpr int kBurstsForCost = 2;
constexpr std::size_t kMostUnrolled = 16;
constexpr std::int64_t kLongerThanAnyStudyNs = 1'000'000'000;
// A sample lasts this many times the clock's resolution.
constexpr int kTicksInSample = 1000;

// The latest readings repeat a few places in turn, as a loop does that a compiler has unrolled.
struct Loop {
  std::size_t length = 0;
  std::array<std::uintptr_t, 2> before = {};  // These places preceded it. The latest comes first.
};

Pace* pace = nullptr;
thread_local bool is_first_thread = false;
std::uintptr_t program_address = 0;
std::array<std::uintptr_t, 32> places{};  // These are the latest readings, in a ring.
std::size_t readings = 0;
std::array<Loop, kMostUnrolled> loops{};  // The first has one reading in its body, and so on.
int late_readings = 0;
int resolution_bursts = 0;
int bursts = 0;
int samples_left = 0;
std::uintptr_t target_stop = 0;
bool is_in_sample = false;

[[gnu::constructor]] void attach() {
  const char* path = std::getenv(opbench::harness::kPaceVariable);
  const int file = path == nullptr ? -1 : open(path, O_RDWR | O_CLOEXEC);
  void* memory = mmap(nullptr, sizeof(Pace), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (memory == MAP_FAILED || static_cast<Pace*>(memory)->parent != getppid()) return;
  pace = static_cast<Pace*>(memory);
  is_first_thread = true;
  program_address = getauxval(AT_PHDR);
}

// Returns the place's entry among the stops, or else a free one, or else the last.
std::uintptr_t& entry_for(std::uintptr_t place) {
  for (std::uintptr_t& stop : pace->stops) {
    if (stop == place || stop == 0) return stop;
  }
  return pace->stops.back();
}

// The probe and the tracer follow Google Benchmark by its readings of this clock.
void switch_timer() {
  is_in_sample = !is_in_sample;
  timespec ignored{};
  if (pace->marks_samples) clock_gettime(CLOCK_THREAD_CPUTIME_ID, &ignored);
}

std::uintptr_t earlier(std::size_t back) { return places[(readings - back) % places.size()]; }

// Before a burst, Catch2 has stopped the benchmark's clock, and then started one for the burst. Two
// clocks run during the first burst for the cost.
void end_loop(const Loop& loop) {
  const auto [length, before_loop] = loop;
  if (length == kBurst + 1 && resolution_bursts < 2) {
    ++resolution_bursts;
    late_readings = 1;
  }
  if (length != kBurst || resolution_bursts < 2) return;
  const int benchmark = bursts++ - kBurstsForCost;
  if (bursts == 1) late_readings = 2;
  if (benchmark < 0) return;
  pace->benchmarks = benchmark + 1;
  entry_for(before_loop[1]) = before_loop[1];
  if (benchmark != pace->target) return;
  samples_left = pace->samples;
  target_stop = before_loop[1];
}

// Returns the length of the loop so far, if it is a long one. A loop of the user's own, such as one
// that waits, soon begins again where it began.
std::size_t follow_loops(std::uintptr_t place) {
  const auto is_long = [](const Loop& loop) { return loop.length > kBurst / 2; };
  const auto* simplest = std::ranges::find_if(loops, is_long);
  const Loop former = simplest == loops.end() ? Loop() : *simplest;
  for (std::size_t period = 1; Loop & loop : loops) {
    if (place != earlier(period)) {
      loop.length = 0;
    } else if (loop.length++ == 0) {
      loop = {period + 1, {earlier(period + 1), earlier(period + 2)}};
    }
    ++period;
  }
  places[readings++ % places.size()] = place;
  if (!is_long(former)) return 0;
  if (simplest->length == 0 && place != former.before[0]) end_loop(former);
  return simplest->length;
}

// Returns how much later than the true time a reading is to be.
std::int64_t delay_at(std::uintptr_t place) {
  const std::size_t length = follow_loops(place);
  if (late_readings > 0) {
    --late_readings;
    return kLongerThanAnyStudyNs;
  }
  if (resolution_bursts == 1 && length == kBurst + 1)
    return pace->sample_ns * kBurst / kTicksInSample;
  if (bursts < kBurstsForCost || samples_left > 0 || bursts - kBurstsForCost == pace->target)
    return 0;
  return entry_for(place) == place ? 2 * pace->sample_ns : 0;
}

std::int64_t read(clockid_t clock, const void* caller) {
  const std::uintptr_t place = reinterpret_cast<std::uintptr_t>(caller) - program_address;
  if (is_first_thread && samples_left > 0 && !is_in_sample) switch_timer();
  timespec time{};
  clock_gettime(clock, &time);
  const std::int64_t ns = time.tv_sec * 1'000'000'000 + time.tv_nsec;
  if (!is_first_thread) return ns;
  if (!is_in_sample) return ns + delay_at(place);
  if (place == target_stop) {
    switch_timer();
    --samples_left;
  }
  return ns;
}

}  // namespace

// These are now() of steady_clock and system_clock in libstdc++, and of steady_clock in libc++.
#pragma GCC visibility push(default)
std::int64_t steady_now() asm("_ZNSt6chrono3_V212steady_clock3nowEv");
std::int64_t system_now() asm("_ZNSt6chrono3_V212system_clock3nowEv");
std::int64_t other_steady_now() asm("_ZNSt3__16chrono12steady_clock3nowEv");
#pragma GCC visibility pop

std::int64_t steady_now() { return read(CLOCK_MONOTONIC, __builtin_return_address(0)); }
std::int64_t system_now() { return read(CLOCK_REALTIME, __builtin_return_address(0)); }
std::int64_t other_steady_now() { return read(CLOCK_MONOTONIC, __builtin_return_address(0)); }
