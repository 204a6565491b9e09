#pragma once

#include "opbench/ops/operator.h"

namespace opbench::ops {

std::span<const Operator> fused_operators();

// Returns `op`, or a variant that has its own name and a loop for just this call's exponent.
const Operator& variant_for(const Operator& op, const Call& call);

}  // namespace opbench::ops
