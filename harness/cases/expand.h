#pragma once

#include <string>
#include <vector>

#include "harness/cases/description.h"
#include "harness/cases/suite.h"
#include "results/axes.h"

namespace opbench::harness {

using results::Axes;

// Cases that differ only in their mode. They are timed together, on the same buffers.
struct Group {
  Axes axes;  // Without a mode.
  Values modes;

  Axes with_mode(const std::string& mode) const;
};

// The cases of a suite that the library has, each once, with `selectors` replacing those axes.
// Throws InputError for an unknown operator or attribute, and if no case is left.
std::vector<Group> expand(const Suite& suite, const Selection& selectors,
                          const Description& library);

std::vector<Axes> cases_of(const std::vector<Group>& groups);
std::vector<Group> groups_of(const std::vector<Axes>& cases);

// The operators that the selection's names, aliases and globs stand for, each once. Throws
// InputError for one that stands for none.
std::vector<const OperatorInfo*> select_operators(const Description& library,
                                                  const Selection& selection);

}  // namespace opbench::harness
