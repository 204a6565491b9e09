#pragma once

#include "harness/subjects/subject.h"

namespace opbench::harness {

// This is Subject::compare_code() for an operator library. Every changed function is overwritten
// with traps, in a copy of the candidate, and each case is called there. A case that survives
// has executed only code that the baseline has too.
UnchangedCases find_unchanged(const BuildFile& candidate, const BuildFile& baseline,
                              const std::vector<Group>& groups, ProcessOptions options,
                              const std::function<void(const Group&)>& done);

}  // namespace opbench::harness
