#pragma once

#include <vector>

#include <opbench/definition.h>
#include <opbench/ops/operator.h>

// These functions turn a case of a catalog operator into a call of it.
namespace opbench::builtin {

// Returns the operator's attributes with their defaults.
Attributes attributes_of(const ops::Operator& op);

std::vector<Dimension> dimensions_of(const ops::Operator& op);

std::vector<ops::Scalar> scalars_of(const ops::Operator& op, const Case& request);

Layout layout_of(const ops::Operator& op, const Case& request);

}  // namespace opbench::builtin
