#pragma once

#include <span>

#include "opbench/ops/operator.h"

// The parts of the catalog. Each is compiled on its own, which keeps rebuilds short.
namespace opbench::ops {

std::span<const Operator> unary_operators();
std::span<const Operator> binary_operators();

}  // namespace opbench::ops
