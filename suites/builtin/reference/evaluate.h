#pragma once

#include <opbench/definition.h>

#include "suites/builtin/reference/formula.h"
#include "suites/builtin/reference/rounding.h"

// Returns a rule's forward result at one point, on a tensor of `dtype`.
namespace opbench::builtin {

Result forward_result(const Formula& formula, const ops::Info& info, DType dtype,
                      const Point& point);

// Returns g times the factor.
Result backward_result(const Rule& rule, const Formula& factor, const ops::Info& info, DType dtype,
                       const Point& point);

// Returns the dtype of a result whose scalar keeps its precision.
DType kept_dtype(DType input, const ops::Scalar& scalar);

// Returns the reference for the forward pass of power_scalar and pow_mul_scalar.
Definition::Reference power_reference(const ops::Info& info, const Case& request);

// These return the references of the operators whose elements mix or move.
Definition::Reference broadcast_reference(const ops::Info& info, const Case& request);
Definition::Reference split_reference(const Case& request);
Definition::Reference add_n_reference(const Case& request);
Definition::Reference transpose_reference(const Case& request);
Definition::Reference line_reference(const ops::Info& info, const Case& request);
Definition::Reference matmul_reference(const ops::Info& info, const Case& request);

}  // namespace opbench::builtin
