#pragma once

#include <cstdint>

namespace opbench::ops {

// This says how a thread rounds, and whether it flushes denormals. Each thread has its own, so a
// worker keeps the one that it was started with unless it is given another.
enum class FloatMode : std::uint64_t {};

FloatMode float_mode();

// Gives this thread the mode, and returns the one that it had.
FloatMode exchange_float_mode(FloatMode mode);

}  // namespace opbench::ops
