#pragma once

#include <opbench/definition.h>

#include "suites/builtin/reference/formula.h"
#include "suites/builtin/reference/rounding.h"

// A rule's results at one point, on a tensor of `dtype`.
namespace opbench::builtin {

Result forward_result(const Formula& formula, const ops::Info& info, DType dtype,
                      const Point& point);

// g times the factor.
Result backward_result(const Rule& rule, const Formula& factor, const ops::Info& info, DType dtype,
                       const Point& point);

// The dtype of a result with a scalar that keeps its precision.
DType kept_dtype(DType input, const ops::Scalar& scalar);

// The forward pass of power_scalar and pow_mul_scalar.
Definition::Reference power_reference(const ops::Info& info, const Case& request);

// The references of the operators whose elements mix or move.
Definition::Reference broadcast_reference(const ops::Info& info, const Case& request);
Definition::Reference split_reference(const Case& request);
Definition::Reference add_n_reference(const Case& request);

}  // namespace opbench::builtin
