#include "opbench/ops/cuda/runtime.h"

#include <cuda_runtime_api.h>

#include <stdexcept>

#include "opbench/ops/cuda/errors.h"

namespace opbench::ops::cuda {
namespace {

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  // This clears the error, which the next launch would otherwise report again.
  cudaGetLastError();
  throw std::runtime_error(describe_error(status, cudaGetErrorString(status)));
}

// Virtual GPUs and some older drivers have no memory pools.
bool has_memory_pools() {
  int device = 0;
  int has_pools = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, device));
  return has_pools != 0;
}

std::shared_ptr<void> reserve(std::size_t bytes, Stream stream) {
  void* start = nullptr;
  if (has_memory_pools()) {
    check(cudaMallocAsync(&start, bytes, stream));
    return {start, [stream](void* data) { cudaFreeAsync(data, stream); }};
  }
  check(cudaMalloc(&start, bytes));
  return {start, [stream](void* data) {
            cudaStreamSynchronize(stream);
            cudaFree(data);
          }};
}

}  // namespace

std::shared_ptr<void> allocate(std::size_t bytes, const void* contents, Stream stream) {
  if (bytes == 0) return nullptr;
  std::shared_ptr<void> memory = reserve(bytes, stream);
  // Pageable memory has been read by the time this returns.
  if (contents != nullptr)
    check(cudaMemcpyAsync(memory.get(), contents, bytes, cudaMemcpyHostToDevice, stream));
  return memory;
}

void check_launch() { check(cudaGetLastError()); }

}  // namespace opbench::ops::cuda
