#pragma once

#include <opbench/definition.h>

#include "suites/builtin/reference/formula.h"

// These functions turn a mathematical result into what an output must hold.
namespace opbench::builtin {

// Before it is stored, a result is an exact integer, or else a range of values of a working dtype.
struct Result {
  std::optional<Whole> integer = {};
  Expected real = {};
  DType working = DType::kFloat64;
};

// Returns the dtype in which results that are not integers by nature are computed.
DType working_dtype(DType dtype);

// Admits anything within `max_ulp` of `value`. Where `scale` is larger than the value, it sets the
// size of a ULP. That makes a bound absolute near a function's zeros.
Result bounded(DType working, Exact value, double max_ulp, Exact scale = 0);

// Admits anything. It serves for inputs outside an operator's domain.
Result unspecified();

// Passes a value of the dtype on as it is.
Result unchanged(DType dtype, Exact value);

// Returns whether a value is 0, infinite, NaN, or well inside the normal range of a dtype.
bool is_ordinary(DType working, Exact value);

Exact value_of(const ops::Scalar& scalar);

// Truncates a value into the range of an integer dtype, where NaN is 0. A float's is left as it is.
Exact saturated(DType dtype, Exact value);

// Returns the scalar as an operator on a tensor of `dtype` computes with it.
Exact converted(DType dtype, const ops::Scalar& scalar);

// Returns what a result leaves at an index of an output, under the output's request.
Expected stored(const ops::Output& output, std::int64_t index, const Result& result);

// Returns a + b, rounded as the working dtype rounds it.
Exact sum_in(DType working, Exact a, Exact b);

Whole whole(Exact value);

}  // namespace opbench::builtin
