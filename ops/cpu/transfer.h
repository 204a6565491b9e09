#pragma once

#include <cstdint>

#include "opbench/ops/call.h"
#include "opbench/ops/cpu/isa.h"
#include "opbench/ops/dtype.h"

namespace opbench::ops {

// Moves any number of elements between a tensor and a loop's scratch space. The two do not overlap.
using Transfer = void (*)(void* to, const void* from, std::int64_t count);

// One dtype must be the other's native_of() or real_of(), or a 64-bit dtype paired with an integer.

// Returns the transfer that sets to[i] = from[i].
Transfer find_conversion(DType to, DType from, Isa isa);

// Returns the transfer for a request, which is null for `null`. Under `add` it does to[i] +=
// from[i]: a 16-bit float rounds once, after the addition, and an integer wraps.
Transfer find_store(DType to, DType from, Request request, Isa isa);

// Returns a transfer that copies whole blocks of bytes past the caches, between aligned addresses.
// Returns null if the instruction set has none.
Transfer find_streaming_copy(Isa isa);
// Other threads may not see this thread's streaming copies until it calls this.
void finish_streaming();

}  // namespace opbench::ops
