#pragma once

#include "harness/subjects/subject.h"

namespace opbench::harness {

// A program is a Google Benchmark executable. Its cases have its own names, and no parameters.
std::unique_ptr<Subject> open_program(const BuildFile& file, const ProcessOptions& options,
                                      const SubjectOptions& stated);

}  // namespace opbench::harness
