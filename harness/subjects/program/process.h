#pragma once

#include "harness/subjects/subject.h"

namespace opbench::harness {

// The process makes one pass over a program's cases, with its own copies of every build. Baselines
// are started as `program` is. With `audits`, each case is also timed on one thread.
std::unique_ptr<Process> open_program_process(const Executable& program, bool audits);

// The program's options must have a probe. Each case gets a process of its own.
std::unique_ptr<Caller> open_program_caller(const Executable& program);

}  // namespace opbench::harness
