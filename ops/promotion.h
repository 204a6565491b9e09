#pragma once

#include <span>

#include "opbench/ops/call.h"
#include "opbench/ops/functors/info.h"

namespace opbench::ops {

struct Promotion {
  DType kernel;  // Whose kernel runs.
  DType output;
};

// Both are the input's dtype, unless an integer tensor meets a kept scalar that it cannot hold:
//
//   scalar                        kernel    output
//   real                          float64   float64 forward, the input's backward
//   negative integer exponent     float64   the input's
//   any other integer             int64     the input's
Promotion promote(const Info& info, Pass pass, DType input, std::span<const Scalar> scalars);

}  // namespace opbench::ops
