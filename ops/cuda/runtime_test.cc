// These tests put a script in the place of the CUDA runtime. It keeps errors as NVIDIA documents:
// reading the last error clears it, unless it is one that ruins the context.

#include "opbench/ops/cuda/runtime.h"

#include <cuda_runtime_api.h>

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include <gmock/gmock.h>

namespace {

struct Script {
  bool has_pools = true;
  std::map<std::string, cudaError_t> failures;
  std::vector<std::string> calls;
  cudaError_t last = cudaSuccess;
  char memory = 0;

  cudaError_t call(const std::string& name) {
    calls.push_back(name);
    if (last == cudaErrorIllegalAddress) return last;
    return failures.contains(name) ? last = failures[name] : cudaSuccess;
  }
};

Script* script = nullptr;

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cudaError_t cudaGetDevice(int* device) {
  *device = 0;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*device*/) {
  *value = attribute == cudaDevAttrMemoryPoolsSupported && script->has_pools ? 1 : 0;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** start, std::size_t /*bytes*/) {
  *start = &script->memory;
  return script->call("Malloc");
}

cudaError_t cudaMallocAsync(void** start, std::size_t /*bytes*/, cudaStream_t /*stream*/) {
  *start = &script->memory;
  return script->call("MallocAsync");
}

cudaError_t cudaMemcpyAsync(void* /*to*/, const void* /*from*/, std::size_t /*bytes*/,
                            cudaMemcpyKind /*kind*/, cudaStream_t /*stream*/) {
  return script->call("MemcpyAsync");
}

cudaError_t cudaFree(void* /*start*/) { return script->call("Free"); }
cudaError_t cudaFreeAsync(void* /*start*/, cudaStream_t /*on*/) {
  return script->call("FreeAsync");
}
cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) { return script->call("Synchronize"); }

cudaError_t cudaGetLastError() {
  const cudaError_t last = script->last;
  if (last != cudaErrorIllegalAddress) script->last = cudaSuccess;
  return last;
}

const char* cudaGetErrorString(cudaError_t error) {
  return error == cudaErrorMemoryAllocation ? "out of memory" : "trouble";
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace opbench::ops::cuda {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StrEq;
using testing::ThrowsMessage;

class CudaRuntime : public testing::Test, protected Script {
 protected:
  CudaRuntime() { script = this; }

  static void allocate_and_free() { allocate(1, "", nullptr); }
};

TEST_F(CudaRuntime, MemoryComesFromThePoolInStreamOrder) {
  allocate_and_free();
  EXPECT_THAT(calls, ElementsAre("MallocAsync", "MemcpyAsync", "FreeAsync"));
}

TEST_F(CudaRuntime, WithoutPoolsMemoryIsFreedOnceTheStreamIsDone) {
  has_pools = false;
  allocate_and_free();
  EXPECT_THAT(calls, ElementsAre("Malloc", "MemcpyAsync", "Synchronize", "Free"));
}

TEST_F(CudaRuntime, RunningOutOfMemoryLeavesTheNextLaunchAlone) {
  failures["MallocAsync"] = cudaErrorMemoryAllocation;
  EXPECT_THAT(allocate_and_free,
              ThrowsMessage<std::runtime_error>(StrEq("CUDA error: out of memory")));
  EXPECT_THAT(calls, ElementsAre("MallocAsync"));
  EXPECT_NO_THROW(check_launch());
}

TEST_F(CudaRuntime, AnErrorThatSticksFailsEveryLaterCallAndLeaksNothing) {
  failures["MemcpyAsync"] = cudaErrorIllegalAddress;
  EXPECT_THROW(allocate_and_free(), std::runtime_error);
  EXPECT_EQ(calls.back(), "FreeAsync");
  EXPECT_THROW(check_launch(), std::runtime_error);
}

TEST_F(CudaRuntime, KernelsForAnotherGpuNameTheFlagThatFixesThem) {
  for (const cudaError_t error : {cudaErrorInvalidDeviceFunction, cudaErrorNoKernelImageForDevice,
                                  cudaErrorJitCompilerNotFound, cudaErrorUnsupportedPtxVersion,
                                  cudaErrorJitCompilationDisabled}) {
    last = error;
    EXPECT_THAT(check_launch,
                ThrowsMessage<std::runtime_error>(HasSubstr("-DCMAKE_CUDA_ARCHITECTURES")));
  }
}

}  // namespace
}  // namespace opbench::ops::cuda
