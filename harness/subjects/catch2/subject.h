#pragma once

#include "harness/subjects/subject.h"

namespace opbench::harness {

// Opens a Catch2 program, and runs each of its test cases once. Throws InputError.
std::unique_ptr<Subject> open_catch2(const BuildFile& file, const ProcessOptions& options,
                                     const SubjectOptions& stated);

}  // namespace opbench::harness
