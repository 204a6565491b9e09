#pragma once

#include <dlfcn.h>

#include <atomic>
#include <bit>
#include <span>
#include <utility>
#include <vector>

#include "harness/probe/record.h"

// These are the parts of the probe.
namespace opbench::harness::preload {

// It is null in a process that is not to be observed, such as one that a benchmark starts.
extern ProbeRecord* record;
extern std::atomic<bool> is_in_interval;
// This thread has begun an interval, and has not ended it.
extern thread_local bool is_calling;

// Returns the function that one of the probe's replaces. Old C libraries allocate while they look
// for it, and then get null.
template <class Function>
Function* next(Function*& known, const char* name) {
  static thread_local bool is_looking = false;
  if (known == nullptr && !is_looking) {
    is_looking = true;
    known = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
    is_looking = false;
  }
  return known;
}

// New threads and libraries come in the first calls, so they are looked for ever less often.
inline bool is_time_to_look() {
  const std::uint32_t intervals = record->totals.intervals;
  return record->follows_processes || intervals < 16 || std::has_single_bit(intervals);
}

bool sees_allocations();
// Returns what was allocated since the last call, and forgets those blocks.
ProbeRecord::Heap take_heap();

// These count the processor's events, on every thread.
void start_counting();
void stop_counting();

// Writes the calling thread's Python frames, if it has any, and returns their length. A signal's
// handler may call it, once prepare_python_stacks() has been called.
void prepare_python_stacks();
std::size_t write_python_stack(std::span<char> text);

// Returns the threads of this process.
std::vector<pid_t> own_threads();

void start_sampling();
void stop_sampling();
void release_timers();

}  // namespace opbench::harness::preload
