#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "opbench/ops/call.h"

// These functions check a call. Each throws Error with the values that break its rule. An output
// with a null request is exempt from all of them, and may be empty.
namespace opbench::ops {

void check_counts(const Call& call, std::size_t inputs, std::size_t outputs);

void check_dtypes(const Call& call, DType inputs, DType outputs);

void check_shape(const char* role, std::size_t index, const Shape& actual, const Shape& expected);

void check_equal_shapes(const Call& call, const Shape& shape);

// Pointers must be usable and outputs apart. An output that overlaps an input must be exactly it.
void check_memory(const Call& call);

// Works like check_memory(), for an operator that cannot work in place.
void check_apart(const Call& call);

// Returns the axis that a scalar names. A negative one counts from the last.
std::size_t axis_of(const Scalar& axis, const Shape& shape);

// Returns the operand that sets a call's dtype and shape: the first input, else the first output.
ConstView leading_operand(const Call& call);

}  // namespace opbench::ops
