#pragma once

#include "harness/subjects/subject.h"

namespace opbench::harness {

// Throws InputError if a case is to be counted by a tool that is missing.
void check_counting_tools(const std::vector<Group>& groups);

// Returns a process for any metric. It counts in other processes than it times in, and never both
// at once.
std::unique_ptr<Process> open_process(const Subject& subject, const ProcessOptions& options);

}  // namespace opbench::harness
