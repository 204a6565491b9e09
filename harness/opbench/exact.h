#pragma once

#include <cstdint>

#include "opbench/ops/dtype.h"

// These functions treat elements as long doubles, which hold every dtype exactly. Checks are built
// on them, so they share no code with the conversions that kernels use.
namespace opbench {

using Exact = long double;

Exact load(ops::DType dtype, const void* data, std::int64_t index);

// Stores round_to(dtype, value).
void store(ops::DType dtype, void* data, std::int64_t index, Exact value);

// Returns the nearest value of the dtype, with ties to even. A float overflows to infinity, and an
// integer saturates.
Exact round_to(ops::DType dtype, Exact value);

// Returns the gap between the dtype's values around `value`.
Exact ulp(ops::DType dtype, Exact value);

// These return the least and the greatest finite value.
Exact lowest(ops::DType dtype);
Exact highest(ops::DType dtype);

// Reduces an integer into an integer dtype's range, as overflow does.
Exact wrap_to(ops::DType dtype, __int128_t value);

// This says what an output element must hold. A NaN `value` asks for a NaN.
struct Expected {
  Exact value = 0;
  Exact low = 0;  // Results from `low` to `high` pass; -0 is less than +0.
  Exact high = 0;
  Exact unit = 1;  // An error of 1 ULP has this size.

  bool admits_anything() const;
  bool admits(Exact actual) const;
  Exact ulp_error(Exact actual) const;
};

// Admits any result, even NaN. It serves for inputs outside an operator's domain.
Expected anything();

// Admits only `value`, rounded to the dtype.
Expected exactly(ops::DType dtype, Exact value);

// Admits any result within `max_ulp` of `value`.
Expected within(ops::DType dtype, Exact value, double max_ulp);

}  // namespace opbench
