#pragma once

#include <span>

#include "opbench/ops/operator.h"

// Each part of the catalog is compiled on its own, which keeps rebuilds short.
namespace opbench::ops {

std::span<const Operator> algebraic_operators();
std::span<const Operator> exponential_operators();
std::span<const Operator> trigonometric_operators();
std::span<const Operator> gamma_operators();
std::span<const Operator> binary_operators();
std::span<const Operator> scalar_operators();
std::span<const Operator> other_operators();
std::span<const Operator> composite_operators();

}  // namespace opbench::ops
