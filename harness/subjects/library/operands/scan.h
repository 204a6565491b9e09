#pragma once

#include <cstdint>
#include <vector>

#include "opbench/layout.h"
#include "results/sketch.h"

// These functions go over every element of a tensor, about as fast as memory allows.
namespace opbench::harness {

struct Suspects {
  std::int64_t filled = 0;  // Every byte of these elements is the filler.
  std::int64_t nans = 0;
};

Suspects count_suspects(const void* data, const Operand& operand, char filler);

results::Sketch sketch_of(const void* data, const Operand& operand);

}  // namespace opbench::harness
