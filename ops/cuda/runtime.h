#pragma once

#include <cstddef>
#include <memory>

#include "opbench/ops/cuda/stream.h"

// All that the host code asks of CUDA. Each function throws std::runtime_error on a CUDA error.
namespace opbench::ops::cuda {

// Device memory, taken and given back in the stream's order, so queued work may outlive its owner.
// It starts as a copy of `contents`, unless that is null.
std::shared_ptr<void> allocate(std::size_t bytes, const void* contents, Stream stream);

void check_launch();

}  // namespace opbench::ops::cuda
