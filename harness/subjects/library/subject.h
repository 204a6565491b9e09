#pragma once

#include "harness/subjects/library/catalog/description.h"
#include "harness/subjects/subject.h"

namespace opbench::harness {

// An operator library is a shared object with the C interface of harness/opbench.
std::unique_ptr<Subject> open_library(const BuildFile& file, const ProcessOptions& options,
                                      const SubjectOptions& stated);

bool selects_operator_case(const Description& library, const Target& target, const Case& known);

}  // namespace opbench::harness
