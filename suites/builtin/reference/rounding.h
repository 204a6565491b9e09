#pragma once

#include <opbench/definition.h>

#include "suites/builtin/reference/formula.h"

// From a mathematical result to what an output must hold.
namespace opbench::builtin {

// A result before it is stored: an exact integer, or else a range of values of a working dtype.
struct Result {
  std::optional<Whole> integer = {};
  Expected real = {};
  DType working = DType::kFloat64;
};

// The dtype in which results that are not integers by nature are computed.
DType working_dtype(DType dtype);

// Anything within `max_ulp` of `value`. Where `scale` is larger than the value, it sets the size of
// a ULP: that makes a bound absolute near a function's zeros.
Result bounded(DType working, Exact value, double max_ulp, Exact scale = 0);

// For inputs outside an operator's domain.
Result unspecified();

// A value of the dtype, passed on as it is.
Result unchanged(DType dtype, Exact value);

// Whether a value is 0, infinite, NaN, or well inside the normal range of a dtype.
bool is_ordinary(DType working, Exact value);

// A scalar converted to a dtype.
Exact converted(DType dtype, const ops::Scalar& scalar);

// What a result leaves at an index of an output, under its request.
Expected stored(const ops::Output& output, std::int64_t index, const Result& result);

// As that dtype adds.
Exact sum_in(DType working, Exact a, Exact b);

Whole whole(Exact value);

}  // namespace opbench::builtin
