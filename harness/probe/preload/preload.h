#pragma once

#include <dlfcn.h>

#include <atomic>
#include <bit>
#include <utility>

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
  return record->totals.intervals < 16 || std::has_single_bit(record->totals.intervals);
}

bool sees_allocations();
// Returns what was allocated since the last call, and forgets those blocks.
ProbeRecord::Heap take_heap();

void start_sampling();
void stop_sampling();
void release_timers();

}  // namespace opbench::harness::preload
