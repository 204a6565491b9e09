#pragma once

#include <cstdint>

#include "opbench/ops/call.h"
#include "opbench/ops/cpu/isa.h"
#include "opbench/ops/dtype.h"

namespace opbench::ops {

// Moves any number of elements between a tensor and a loop's scratch space. The two do not overlap.
using Transfer = void (*)(void* to, const void* from, std::int64_t count);

// One of the dtypes is the other's native_of() or real_of(); or, beside an integer, a 64-bit one.

// to[i] = from[i]
Transfer find_conversion(DType to, DType from, Isa isa);

// As the request asks: null for `null`, and for `add`, to[i] += from[i]. There a 16-bit float
// rounds once, after the addition, and an integer wraps.
Transfer find_store(DType to, DType from, Request request, Isa isa);

// Copies whole blocks of bytes past the caches, between aligned places. Null where there is no way
// to.
Transfer find_streaming_copy(Isa isa);
// Until then, other threads may not see what this one copied so.
void finish_streaming();

}  // namespace opbench::ops
