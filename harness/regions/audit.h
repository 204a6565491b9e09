#pragma once

#include "harness/subjects/subject.h"

namespace opbench::harness {

// Under --omp-audit, this judges the parallel regions of a group's auto case, once that has been
// timed. It uses processes of its own, and nothing that happens to them fails the case.
void audit_regions(const Subject& subject, GroupRecord& group, const ProcessOptions& options,
                   double tolerance);

}  // namespace opbench::harness
