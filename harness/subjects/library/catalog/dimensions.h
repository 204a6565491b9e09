#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/cases/suite.h"
#include "harness/subjects/library/catalog/description.h"

// An operator with dimensions has their extents as its shape. They come from `set`, from a shape of
// that many axes, or from the operator's defaults.
namespace opbench::harness {

// Throws InputError unless the dimensions can stand in case names and on the command line.
void check_dimensions(const OperatorInfo& op);

// Returns null if the operator has no dimension of that name in any letter case.
const Dimension* find_dimension(const OperatorInfo& op, const std::string& name);

// Returns the extents that a selection sets a dimension to, if any. Throws InputError.
std::vector<std::int64_t> extents_for(const Selection& selection, const OperatorInfo& op,
                                      const Dimension& dimension);

// Returns what a block of a suite selects of an operator, once the selectors have replaced its
// axes. Returns nothing if the selectors have shapes, and none of them fits the operator.
std::optional<Selection> selection_for(const OperatorInfo& op, const Suite& suite,
                                       const Selection& block, const Selection& selectors);

}  // namespace opbench::harness
