#include <cuda_runtime_api.h>

#include <stdexcept>

#include "opbench/ops/cuda/testing/device.h"

namespace opbench::ops::cuda::device {
namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

}  // namespace

bool is_present() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

std::shared_ptr<std::byte> allocate(std::size_t bytes) {
  // The driver gives a block back once it is empty, which is slow to do for every tensor.
  static void* kept = nullptr;
  if (kept == nullptr) check(cudaMalloc(&kept, 1));
  void* start = nullptr;
  check(cudaMalloc(&start, bytes));
  return {static_cast<std::byte*>(start), cudaFree};
}

void copy(void* to, const void* from, std::size_t bytes) {
  if (bytes > 0) check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the emulator keeps them.
std::shared_ptr<void> confine(std::vector<std::span<const std::byte>> /*tensors*/,
                              bool /*reversed*/) {
  return nullptr;
}

}  // namespace opbench::ops::cuda::device
