#pragma once

#include "harness/subjects/python/build.h"
#include "harness/subjects/subject.h"

namespace opbench::harness {

// Returns a build that has been listed. It stays unpacked for as long as its subject lives.
using Unpacker =
    std::function<UnpackedBuild&(const BuildFile&, const Case&, const ProcessOptions&)>;

// With `audits`, a script without modes is also timed with OMP_NUM_THREADS=1.
std::unique_ptr<Process> open_script_process(const BuildFile& candidate, Unpacker unpack,
                                             bool audits, const ProcessOptions& options);

// The options must have a probe. Each case gets an interpreter of its own.
std::unique_ptr<Caller> open_script_caller(const BuildFile& file, Unpacker unpack,
                                           const ProcessOptions& options);

// Returns the peak memory of a fresh interpreter, over one call of a case. Throws Failure.
double resident_bytes_of(const UnpackedBuild& build, const BuildFile& file, const Case& c,
                         const ProcessOptions& options);

Verifier open_script_verifier(const BuildFile& file, const Unpacker& unpack,
                              const ProcessOptions& options);

}  // namespace opbench::harness
