#pragma once

#include "opbench/ops/operator.h"

namespace opbench::ops {

std::span<const Operator> fused_operators();

// `op`, or a twin of it with a loop for just this call's exponent, under a name of its own.
const Operator& variant_for(const Operator& op, const Call& call);

}  // namespace opbench::ops
