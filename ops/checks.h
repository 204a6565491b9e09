#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "opbench/ops/call.h"

// The rules that calls must keep. Each function throws Error with the values that break its rule.
// An output with a null request is exempt from all of them, and may be empty.
namespace opbench::ops {

void check_counts(const Call& call, std::size_t inputs, std::size_t outputs);

void check_dtypes(const Call& call, DType inputs, DType outputs);

void check_shape(const char* role, std::size_t index, const Shape& actual, const Shape& expected);

void check_equal_shapes(const Call& call, const Shape& shape);

// Pointers are usable, outputs are apart, and each is either apart from an input or exactly it.
void check_memory(const Call& call);

// The first input, or without any the first output: where a call's dtype and shape come from.
ConstView leading_operand(const Call& call);

}  // namespace opbench::ops
