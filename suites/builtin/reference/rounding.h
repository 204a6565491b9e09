#pragma once

#include <opbench/definition.h>

#include "suites/builtin/reference/formula.h"

// From a mathematical result to what an output must hold.
namespace opbench::builtin {

// The dtype in which results that are not integers by nature are computed.
DType working_dtype(DType dtype);

// The results of the working dtype within `max_ulp` of `value`. Where `scale` is larger than the
// value, it sets the size of an ULP: that makes a bound absolute near a function's zeros.
Expected bounded(DType working, Exact value, double max_ulp, Exact scale = 0);

// Whether a value is 0, infinite, NaN, or well inside the normal range of a dtype.
bool is_ordinary(DType working, Exact value);

// What is left at an index of an output, under its request, by a result in the working dtype.
Expected stored(const ops::Output& output, std::int64_t index, const Expected& result);

// Likewise by an exact integer result.
Expected stored(const ops::Output& output, std::int64_t index, Whole result);

Whole whole(Exact value);

}  // namespace opbench::builtin
