#pragma once

#include <cstddef>
#include <memory>

#include "opbench/ops/cuda/stream.h"

// The host code needs only these calls of CUDA. Each throws std::runtime_error on a CUDA error.
namespace opbench::ops::cuda {

// Returns device memory that is allocated and freed in stream order, so queued work may outlive its
// owner. On a GPU without memory pools, freeing waits for the stream. The memory starts as a copy
// of `contents`, unless that is null.
std::shared_ptr<void> allocate(std::size_t bytes, const void* contents, Stream stream);

void check_launch();

}  // namespace opbench::ops::cuda
