#pragma once

#include "harness/subjects/subject.h"

namespace opbench::harness {

// Opens a script, or a suite of asv or pytest, in the stated interpreter. Throws InputError if it
// cannot be loaded there.
std::unique_ptr<Subject> open_python(const BuildFile& file, const ProcessOptions& options,
                                     const SubjectOptions& stated);

}  // namespace opbench::harness
