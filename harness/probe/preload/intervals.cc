// An operator library's worker marks its intervals by calling the probe. A Google Benchmark program
// marks them unawares, since its timer reads the CPU time whenever it starts or stops. Each process
// of a command is an interval.

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <mutex>

#include "harness/probe/preload/preload.h"

#pragma GCC visibility push(default)
extern "C" {
// Callgrind clears its counts on entering the first, and writes them out on entering the second.
// Their bodies differ, so that they are not folded into one.
[[gnu::noinline]] void opbench_probe_clear() { asm volatile("nop"); }
[[gnu::noinline]] void opbench_probe_dump() { asm volatile("nop; nop"); }
}
#pragma GCC visibility pop

namespace opbench::harness::preload {

ProbeRecord* record = nullptr;
std::atomic<bool> is_in_interval = false;
thread_local bool is_calling = false;

namespace {

std::mutex interval_mutex;
int calling_threads = 0;

int note_object(dl_phdr_info* info, std::size_t /*size*/, void* /*data*/) {
  if (record->object_count == record->objects.size()) return 1;
  ProbeRecord::Object& object = record->objects[record->object_count++];
  object = {info->dlpi_addr, UINT64_MAX, 0, {}};
  for (const auto* part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum; ++part) {
    if (part->p_type != PT_LOAD) continue;
    object.begin = std::min(object.begin, info->dlpi_addr + part->p_vaddr);
    object.end = std::max(object.end, info->dlpi_addr + part->p_vaddr + part->p_memsz);
  }
  const char* name = info->dlpi_name[0] == '\0' ? "/proc/self/exe" : info->dlpi_name;
  char* path = realpath(name, nullptr);
  std::snprintf(object.path.data(), object.path.size(), "%s", path != nullptr ? path : name);
  std::free(path);
  return 0;
}

void begin_interval() {
  const std::scoped_lock lock(interval_mutex);
  is_calling = true;
  if (calling_threads++ > 0) return;
  if (record->instrument == Instrument::kSampler) start_sampling();
  if (record->instrument == Instrument::kHeap && record->totals.intervals == 0)
    record->misses_allocations = !sees_allocations();
  is_in_interval = true;
  opbench_probe_clear();
}

// Where threads overlap, each one's interval holds what happened since another's ended.
std::uint32_t end_interval() {
  const std::scoped_lock lock(interval_mutex);
  opbench_probe_dump();
  is_calling = false;
  is_in_interval = --calling_threads > 0;
  if (record->instrument == Instrument::kHeap)
    record->heap[record->totals.intervals % record->heap.size()] = take_heap();
  if (record->instrument == Instrument::kSampler && calling_threads == 0) stop_sampling();
  if (record->instrument >= Instrument::kCallgrind && calling_threads == 0 && is_time_to_look()) {
    record->object_count = 0;
    dl_iterate_phdr(note_object, nullptr);
  }
  return record->totals.intervals++;
}

[[gnu::constructor]] void attach() {
  const char* parent = std::getenv(kProbeParentVariable);
  if (parent == nullptr) return;
  const int file = open(std::getenv(kRecordVariable), O_RDWR | O_CLOEXEC);
  void* shared = mmap(nullptr, sizeof(ProbeRecord), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (shared == MAP_FAILED ||
      (std::atol(parent) != getppid() && !static_cast<ProbeRecord*>(shared)->follows_processes))
    return;
  record = static_cast<ProbeRecord*>(shared);
  ++record->totals.processes;
  // The block moves the rest of the heap, and is never freed.
  [[maybe_unused]] static void* const spacer = std::malloc(record->heap_offset);
  if (record->follows_processes) begin_interval();
}

[[gnu::destructor]] void detach() {
  if (record != nullptr && record->follows_processes && is_calling) end_interval();
}

bool is_timer(clockid_t clock) {
  if (record == nullptr || record->results[0] == '\0' ||
      (clock != CLOCK_THREAD_CPUTIME_ID && clock != CLOCK_PROCESS_CPUTIME_ID))
    return false;
  static std::atomic<bool> has_begun = false;
  if (struct stat status{}; !has_begun && stat(record->results.data(), &status) == 0)
    has_begun = status.st_size > 0;
  return has_begun;
}

int read_clock(clockid_t clock, timespec* time) {
  static decltype(clock_gettime)* known = nullptr;
  const auto real = next(known, "clock_gettime");
  if (!is_timer(clock)) return real(clock, time);
  static thread_local std::int64_t seconds = 0;
  static thread_local std::int64_t started_ns = 0;
  const bool starts = !is_calling;
  if (record->instrument != Instrument::kSampler) {
    if (starts) begin_interval();
    if (!starts) seconds += kSeemingSeconds * (end_interval() < 2 ? 7 : 10) / 10;
    *time = {seconds, 0};
    return 0;
  }
  if (starts) begin_interval();
  const int failure = real(clock, time);
  const std::int64_t now_ns = time->tv_sec * 1'000'000'000 + time->tv_nsec;
  if (starts) started_ns = now_ns;
  if (starts) return failure;
  end_interval();
  const std::scoped_lock lock(interval_mutex);
  record->totals.cpu_ns += now_ns - started_ns;
  return failure;
}

}  // namespace
}  // namespace opbench::harness::preload

#pragma GCC visibility push(default)
extern "C" {

void opbench_probe_begin() { opbench::harness::preload::begin_interval(); }
void opbench_probe_end() { opbench::harness::preload::end_interval(); }
void opbench_probe_rest() { opbench::harness::preload::release_timers(); }

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int clock_gettime(clockid_t clock, timespec* time) noexcept {
  return opbench::harness::preload::read_clock(clock, time);
}
}
#pragma GCC visibility pop
