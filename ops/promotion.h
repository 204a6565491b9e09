#pragma once

#include <span>

#include "opbench/ops/call.h"
#include "opbench/ops/functors/info.h"

namespace opbench::ops {

struct Promotion {
  DType kernel;  // The kernel for this dtype runs.
  DType output;
};

// Returns the result dtype of power_scalar, mul_scalar and pow_mul_scalar, whose scalars are kept.
DType promoted_dtype(DType input, bool scalars_are_integers);

// A gradient has the input's dtype. The kernel is that of the forward result's dtype. If that is an
// integer too narrow for a scalar, the kernel is int64's, or float64's for a negative exponent.
Promotion promote(const Info& info, Pass pass, DType input, std::span<const Scalar> scalars);

}  // namespace opbench::ops
