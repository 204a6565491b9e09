#pragma once

#include "harness/subjects/launch/turns.h"
#include "harness/subjects/program/listing.h"

// An unchanged program is driven by its command line, so each of its turns is a fresh process.
namespace opbench::harness {

// With `openmp_threads`, the runner reads real time, since CPU time says nothing of a team's gain.
Runner fresh_runner(const Executable& executable, const Benchmark& benchmark,
                    int openmp_threads = 0);

// Returns the flags that run the benchmarks of one name, and write their results into a file. The
// user's own arguments may overrule the time and the repetitions.
Values flags_to_run(const Executable& executable, const std::string& name,
                    const MemoryFile& results, double seconds, int repetitions);

}  // namespace opbench::harness
