#pragma once

#include "harness/subjects/python/build.h"
#include "harness/subjects/subject.h"

namespace opbench::harness {

// Returns a build, which stays unpacked for as long as its subject lives.
using Unpacker = std::function<UnpackedBuild&(const BuildFile&)>;

// With `audits`, a script without modes is also timed with OMP_NUM_THREADS=1.
std::unique_ptr<Process> open_script_process(const BuildFile& candidate, Unpacker unpack,
                                             bool audits, const ProcessOptions& options);

}  // namespace opbench::harness
