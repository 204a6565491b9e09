#pragma once

#include <cstdint>

#include "opbench/ops/cpu/isa.h"
#include "opbench/ops/dtype.h"

namespace opbench::ops {

// Moves any number of elements between a tensor and a loop's scratch space. The two do not overlap.
using Transfer = void (*)(void* to, const void* from, std::int64_t count);

// In both functions one dtype is the other's native_of() or real_of(), or float64.

// to[i] = from[i]
Transfer find_conversion(DType to, DType from, Isa isa);

// to[i] += from[i]. A 16-bit float rounds once, after the addition; an integer wraps.
Transfer find_accumulation(DType to, DType from, Isa isa);

}  // namespace opbench::ops
