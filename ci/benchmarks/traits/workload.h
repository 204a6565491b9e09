#pragma once

// A generated benchmark is this workload, linked with a file that gives its traits. Work is counted
// in steps of a chain of multiplications, which take about a nanosecond each.

extern "C" {

struct Traits {
  long steps;
  long first_steps;  // The first call builds a table.
  long cold_calls;   // So many calls run cold, and take twice their steps.
  long period;       // One call in so many flushes.
  long flush_steps;
  long growth_calls;  // After so many calls, each takes its steps once more. 0 stands for never.
  long wait_us;
  long helper_steps;  // A thread is started for these.
  long fresh_bytes;   // Each call allocates and touches them.
  long keeps_heap;    // The build tells malloc to keep what is freed.
};

extern const Traits kTraits;

void workload_call();
}
