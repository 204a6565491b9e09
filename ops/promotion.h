#pragma once

#include <span>

#include "opbench/ops/call.h"
#include "opbench/ops/functors/info.h"

namespace opbench::ops {

struct Promotion {
  DType kernel;  // Whose kernel runs.
  DType output;
};

// The forward result of power_scalar, mul_scalar and pow_mul_scalar, whose scalars are kept.
DType promoted_dtype(DType input, bool scalars_are_integers);

// A gradient has the input's dtype. The kernel is the forward result's, unless that is an integer
// dtype too narrow for a scalar: then float64's for a negative exponent, and else int64's.
Promotion promote(const Info& info, Pass pass, DType input, std::span<const Scalar> scalars);

}  // namespace opbench::ops
