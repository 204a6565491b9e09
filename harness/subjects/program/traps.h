#pragma once

#include "harness/process/copies.h"
#include "harness/subjects/program/listing.h"

namespace opbench::harness {

// Returns a copy of the program with a trap in all code that the baseline lacks. Throws as
// write_trapped() does.
Executable trapped_copy(const Executable& program, const BuildFile& baseline, Copies& copies);

// Returns whether a benchmark runs for a whole window there. The program's start counts too, since
// changed code may have made the benchmark's data.
bool survives_traps(const Executable& trapped, const Benchmark& benchmark);

}  // namespace opbench::harness
