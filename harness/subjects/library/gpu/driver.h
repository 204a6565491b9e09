#pragma once

#include <dlfcn.h>

#include <cstddef>
#include <stdexcept>
#include <string>

#include "harness/names.h"
#include "opbench/ops/cuda/stream.h"

// NVIDIA's libraries are found at run time, so opbench builds without the toolkit and starts
// without the driver.
namespace opbench::harness {

// After a CUDA error a process cannot go on.
class GpuFault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// This calls a function of NVIDIA's libraries. Each returns 0 or the number of an error. Every
// handle and device address is as wide as a pointer.
template <class... Parameters>
class DriverCall {
 public:
  DriverCall(void* library, const char* name)
      : function_(reinterpret_cast<int (*)(Parameters...)>(dlsym(library, name))) {
    if (function_ == nullptr) throw GpuFault(std::string("the NVIDIA driver lacks ") + name);
  }

  int operator()(Parameters... values) const { return function_(values...); }

 private:
  int (*function_)(Parameters...);
};

struct Driver {
  using Stream = ops::cuda::Stream;

  static constexpr int kOutOfMemory = 2;
  static constexpr int kL2CacheSize = 38;
  static constexpr unsigned kMappedOnDevice = 2;

  void* library;
  DriverCall<unsigned> init{library, "cuInit"};
  DriverCall<int, const char**> error_text{library, "cuGetErrorString"};
  DriverCall<int*, int> device{library, "cuDeviceGet"};
  DriverCall<char*, int, int> device_name{library, "cuDeviceGetName"};
  DriverCall<char*, int, int> bus_id{library, "cuDeviceGetPCIBusId"};
  DriverCall<int*, int, int> attribute{library, "cuDeviceGetAttribute"};
  DriverCall<void**, int> retain_context{library, "cuDevicePrimaryCtxRetain"};
  DriverCall<void*> set_context{library, "cuCtxSetCurrent"};
  DriverCall<> synchronize{library, "cuCtxSynchronize"};
  DriverCall<Stream*, unsigned> create_stream{library, "cuStreamCreate"};
  DriverCall<void**, std::size_t> allocate{library, "cuMemAlloc_v2"};
  DriverCall<void*> free{library, "cuMemFree_v2"};
  DriverCall<void**, std::size_t, unsigned> allocate_on_host{library, "cuMemHostAlloc"};
  DriverCall<void**, void*, unsigned> device_address{library, "cuMemHostGetDevicePointer_v2"};
  DriverCall<void*, const void*, std::size_t, Stream> copy{library, "cuMemcpyAsync"};
  DriverCall<void*, unsigned char, std::size_t, Stream> fill{library, "cuMemsetD8Async"};
  DriverCall<void**, unsigned> create_event{library, "cuEventCreate"};
  DriverCall<void*, Stream> record{library, "cuEventRecord"};
  DriverCall<float*, void*, void*> elapsed_ms{library, "cuEventElapsedTime"};
  DriverCall<void**, const void*> load_module{library, "cuModuleLoadData"};
  DriverCall<void**, void*, const char*> find_kernel{library, "cuModuleGetFunction"};
  DriverCall<void*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Stream,
             void**, void**>
      launch{library, "cuLaunchKernel"};
};

}  // namespace opbench::harness
