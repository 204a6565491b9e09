#pragma once

// How many threads this process may use.
namespace opbench::ops {

// Those of the affinity mask, cut to the CPU quota.
int available_cpus();

// From now on a child of fork() stays serial: OpenMP's threads do not survive into it, and it would
// wait for them for ever.
void watch_forks();

// False in such a child, and inside a parallel region.
bool may_go_parallel();

}  // namespace opbench::ops
