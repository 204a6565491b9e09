#include "opbench/ops/cuda/runtime.h"

#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>

namespace opbench::ops::cuda {
namespace {

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  // This clears the error, which the next launch would otherwise report again.
  cudaGetLastError();
  throw std::runtime_error(std::string("CUDA error: ") + cudaGetErrorString(status));
}

}  // namespace

std::shared_ptr<void> allocate(std::size_t bytes, const void* contents, Stream stream) {
  if (bytes == 0) return nullptr;
  void* start = nullptr;
  check(cudaMallocAsync(&start, bytes, stream));
  std::shared_ptr<void> memory(start, [stream](void* data) { cudaFreeAsync(data, stream); });
  // Pageable memory has been read by the time this returns.
  if (contents != nullptr)
    check(cudaMemcpyAsync(start, contents, bytes, cudaMemcpyHostToDevice, stream));
  return memory;
}

void check_launch() { check(cudaGetLastError()); }

}  // namespace opbench::ops::cuda
