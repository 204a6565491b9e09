#pragma once

#include <unordered_set>

#include "harness/subjects/launch/launch.h"

namespace opbench::harness {

// Each fact is a hash.
using Facts = std::unordered_multiset<std::uint64_t>;

// A trace holds each instruction of a build's own code that a benchmark executed, in its set-up or
// while it was timed, as it was when it first ran.
struct Trace {
  Facts work;    // These are the instructions, and the values that steered them, without addresses.
  Facts places;  // These say where the timed instructions and their data lie within a page.
};

// The executable must be a copy in memory. Throws ProgramFault if it cannot be traced.
Trace trace(const Executable& executable, const std::string& benchmark, unsigned heap_offset);

}  // namespace opbench::harness
