#pragma once

#include <cstdint>

#include "opbench/ops/dtype.h"

// Elements as long doubles, which hold every dtype exactly. Checks are built on this, so it shares
// no code with the conversions that kernels use.
namespace opbench {

using Exact = long double;

Exact load(ops::DType dtype, const void* data, std::int64_t index);

// Stores round_to(dtype, value).
void store(ops::DType dtype, void* data, std::int64_t index, Exact value);

// The nearest value of the dtype, ties to even. A float overflows to infinity; an integer
// saturates.
Exact round_to(ops::DType dtype, Exact value);

// The gap between the dtype's values around `value`.
Exact ulp(ops::DType dtype, Exact value);

// The least and greatest finite values.
Exact lowest(ops::DType dtype);
Exact highest(ops::DType dtype);

// An integer reduced into an integer dtype's range, as overflow does.
Exact wrap_to(ops::DType dtype, __int128_t value);

// What an output element must hold. A NaN `value` asks for a NaN.
struct Expected {
  Exact value = 0;
  Exact low = 0;  // The least and greatest results that pass; -0 is less than +0.
  Exact high = 0;
  Exact unit = 1;  // The size of an error of 1 ULP.

  bool admits(Exact actual) const;
  Exact ulp_error(Exact actual) const;
};

// For inputs outside the domain in which an operator promises anything. NaN passes too.
Expected anything();

// `value` rounded to the dtype, and nothing else.
Expected exactly(ops::DType dtype, Exact value);

// Anything within `max_ulp` of `value`.
Expected within(ops::DType dtype, Exact value, double max_ulp);

}  // namespace opbench
