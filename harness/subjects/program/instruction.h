#pragma once

#include <sys/user.h>

#include "harness/subjects/program/tracee.h"

namespace opbench::harness {

// This is what an x86-64 instruction is about to do, with every address left out.
struct Step {
  std::size_t length = 0;
  std::vector<std::uint64_t> work = {};
  std::vector<std::uint64_t> places = {};
};

// The instruction is the one at `registers.rip`. Throws ProgramFault if there is none.
Step describe_step(const Tracee& tracee, const user_regs_struct& registers);

}  // namespace opbench::harness
