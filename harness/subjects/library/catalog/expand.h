#pragma once

#include <vector>

#include "harness/cases/group.h"
#include "harness/cases/suite.h"
#include "harness/subjects/library/catalog/description.h"

namespace opbench::harness {

// Returns each case of a suite that the library has, once. The selectors replace the suite's axes.
// Throws InputError for an unknown operator or attribute, or if no case is left.
std::vector<Group> expand(const Suite& suite, const Selection& selectors,
                          const Description& library);

// Returns each operator that the selection's names, aliases and globs stand for, once. Throws
// InputError if one of them matches no operator.
std::vector<const OperatorInfo*> select_operators(const Description& library,
                                                  const Selection& selection);

}  // namespace opbench::harness
