#pragma once

#include <map>
#include <string>

#include "harness/cases/description.h"

// How the words of a selection name operators and attributes. Making cases and picking from stored
// ones both go by these rules.
namespace opbench::harness {

bool is_glob(const std::string& pattern);

// The operators that a name, an alias or a glob stands for. Letter case matters only where a name
// is given exactly.
std::vector<const OperatorInfo*> operators_named(const Description& library,
                                                 const std::string& pattern);

// Null if the operator has none of that name, in any letter case.
const Attribute* find_attribute(const OperatorInfo& op, const std::string& name);

// The values that a selection gives the operator's attributes, under the operator's own spelling.
std::map<std::string, Values> settings_for(const Selection& selection, const OperatorInfo& op);

// Whether the operator has every attribute that the selection sets.
bool takes_attributes(const Selection& selection, const OperatorInfo& op);

// Unless asked otherwise, an operator runs where it can.
Values devices_for(const Selection& selection, const OperatorInfo& op);

// Only a parallel operator on the CPU has modes. Any other is timed under auto, whatever is asked.
inline bool has_modes(const OperatorInfo& op, const results::Axes& axes) {
  return op.parallel && axes.device == "cpu";
}

}  // namespace opbench::harness
