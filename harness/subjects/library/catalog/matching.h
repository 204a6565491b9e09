#pragma once

#include <map>
#include <string>

#include "harness/cases/selection.h"
#include "harness/subjects/library/catalog/description.h"

// These rules say how the words of a selection name operators and attributes. They apply both to
// making cases and to picking from stored ones.
namespace opbench::harness {

bool is_glob(const std::string& pattern);

// Returns the operators that a name, an alias or a glob stands for. Letter case is ignored, except
// that an operator with exactly this name is returned alone.
std::vector<const OperatorInfo*> operators_named(const Description& library,
                                                 const std::string& pattern);

// Returns null if the operator has no attribute of that name in any letter case.
const Attribute* find_attribute(const OperatorInfo& op, const std::string& name);

// Returns the values that a selection gives the operator's attributes, under its own spelling.
std::map<std::string, Values> settings_for(const Selection& selection, const OperatorInfo& op);

// Returns whether the operator has an attribute or a dimension of that name.
bool takes(const OperatorInfo& op, const std::string& name);

// Returns whether the operator takes everything that the selection sets.
bool takes_attributes(const Selection& selection, const OperatorInfo& op);

// Returns an axis's values. A GPU-only operator gets the GPU unless the selection names a device.
Values values_for(const Selection& selection, const OperatorInfo& op, const std::string& axis);

// Returns whether an axis means anything to a case. A case without modes is timed under auto.
bool applies(const std::string& axis, const OperatorInfo& op, const Parameters& params);

// Returns whether the operator has the case's pass, dtype and request.
bool has_kernel(const OperatorInfo& op, const Parameters& params);

}  // namespace opbench::harness
