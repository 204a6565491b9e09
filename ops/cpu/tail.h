#pragma once

#include "opbench/ops/cpu/kernel.h"

namespace opbench::ops {

// Runs `loop` over a tail of less than a block: `bytes` bytes from `offset`, in elements of `size`
// bytes. It touches no other byte, and an output may be exactly an input.
using TailLoop = void (*)(Loop loop, const void* state, const Pointers& pointers,
                          std::int64_t offset, std::int64_t bytes, std::int64_t size);

TailLoop find_tail_loop(std::size_t inputs, std::size_t outputs, Isa isa);

}  // namespace opbench::ops
