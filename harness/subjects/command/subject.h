#pragma once

#include "harness/subjects/subject.h"

namespace opbench::harness {

// Opens any executable as one case: a whole run of it. Throws InputError if it is none.
std::unique_ptr<Subject> open_command(const BuildFile& file, const ProcessOptions& options,
                                      const SubjectOptions& stated);

}  // namespace opbench::harness
