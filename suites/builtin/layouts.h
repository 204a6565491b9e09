#pragma once

#include <vector>

#include <opbench/definition.h>
#include <opbench/ops/operator.h>

// From a case of a catalog operator to a call of it.
namespace opbench::builtin {

// With their defaults.
Attributes attributes_of(const ops::Operator& op);

std::vector<ops::Scalar> scalars_of(const ops::Operator& op, const Case& request);

Layout layout_of(const ops::Operator& op, const Case& request);

}  // namespace opbench::builtin
