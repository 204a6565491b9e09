#pragma once

// These functions decide how many threads this process may use.
namespace opbench::ops {

// Returns the number of CPUs in the affinity mask, limited by the CPU quota.
int available_cpus();

// From now on a child of fork() stays serial: OpenMP's threads do not survive into it, and it would
// wait for them for ever.
void watch_forks();

// Returns false in a child of fork(), and inside a parallel region.
bool may_go_parallel();

}  // namespace opbench::ops
