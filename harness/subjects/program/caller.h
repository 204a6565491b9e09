#pragma once

#include "harness/subjects/subject.h"

namespace opbench::harness {

// The program's options must have a probe. Each case gets a process of its own.
std::unique_ptr<Caller> open_program_caller(const Executable& program);

}  // namespace opbench::harness
