// This fakes libcuda for tests, and is checked against the toolkit's own declarations.
// Device memory is host memory, and work is done as it is queued.

#pragma GCC visibility push(default)
#include <cuda.h>
#pragma GCC visibility pop

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "harness/testing/fake_stream.h"

// Drivers before 12.8 have only the plain name.
#undef cuEventElapsedTime

struct CUevent_st {
  double ns = 0;
};

namespace {

constexpr int kCacheBytes = 1 << 16;
constexpr std::size_t kLargestBytes = 1 << 26;
constexpr double kLeastElapsedNs = 500;  // The emulator's kernels take no time at all.
constexpr double kCopiedBytesPerNs = 500;

CUstream_st stream;

CUresult status() { return static_cast<CUresult>(stream.error); }

void* pointer(CUdeviceptr address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

template <class T>
CUresult give(T* to, std::type_identity_t<T> value) {
  *to = value;
  return status();
}

CUresult give_text(char* to, int room, const char* text) {
  std::snprintf(to, static_cast<std::size_t>(room), "%s", text);
  return status();
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {

CUresult cuInit(unsigned /*flags*/) {
  // A failing GPU works for the first two processes, which plan a run and look for its GPU.
  if (gpu_is("failing") && mkdir("first", 0700) != 0 && mkdir("second", 0700) != 0)
    return CUDA_ERROR_NO_DEVICE;
  return gpu_is("absent") ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char** text) {
  return give(text, error == CUDA_ERROR_NO_DEVICE ? "no device" : "an illegal memory access");
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) { return give(device, ordinal); }
CUresult cuDeviceGetName(char* to, int room, CUdevice /*device*/) {
  return give_text(to, room, "Fake GPU");
}
CUresult cuDeviceGetPCIBusId(char* to, int room, CUdevice /*device*/) {
  return give_text(to, room, "0000:01:00.0");
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice /*device*/) {
  return attribute == CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE ? give(value, kCacheBytes)
                                                        : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice /*device*/) {
  // In exclusive-process mode, a context is refused while another process has one.
  if (gpu_is("exclusive") && flock(open(".", O_DIRECTORY | O_CLOEXEC), LOCK_EX | LOCK_NB) != 0)
    return CUDA_ERROR_DEVICE_UNAVAILABLE;
  return give(context, nullptr);
}
CUresult cuCtxSetCurrent(CUcontext /*context*/) { return status(); }

CUresult cuCtxSynchronize() {
  stream.wait();
  return status();
}

CUresult cuStreamCreate(CUstream* made, unsigned /*flags*/) { return give(made, &stream); }

CUresult cuMemAlloc(CUdeviceptr* address, std::size_t bytes) {
  if (bytes > kLargestBytes) return CUDA_ERROR_OUT_OF_MEMORY;
  void* start = std::aligned_alloc(256, (bytes + 255) / 256 * 256);
  return give(address, reinterpret_cast<CUdeviceptr>(std::memset(start, 0x5c, bytes)));
}

CUresult cuMemFree(CUdeviceptr address) {
  std::free(pointer(address));
  return status();
}

CUresult cuMemHostAlloc(void** address, std::size_t bytes, unsigned flags) {
  return flags == CU_MEMHOSTALLOC_DEVICEMAP ? give(address, std::malloc(bytes))
                                            : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* host, unsigned /*flags*/) {
  return give(address, reinterpret_cast<CUdeviceptr>(host));
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, std::size_t bytes, CUstream on) {
  std::memcpy(pointer(to), pointer(from), bytes);
  on->work(static_cast<double>(bytes) / kCopiedBytesPerNs);
  return status();
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, std::size_t bytes, CUstream on) {
  const auto fill = [=] { std::memset(pointer(to), value, bytes); };
  fill();
  if (on->hold != nullptr) on->held_fills.emplace_back(fill);
  on->is_cold = bytes >= kCacheBytes;
  return status();
}

CUresult cuEventCreate(CUevent* event, unsigned /*flags*/) { return give(event, new CUevent_st); }

// The harness must record only while the stream is held, unless the hold has given up.
CUresult cuEventRecord(CUevent event, CUstream on) {
  if (on->hold != nullptr && on->hold[0] != 0) return CUDA_ERROR_INVALID_VALUE;
  return give(&event->ns, on->now_ns);
}

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent stop) {
  return give(milliseconds,
              static_cast<float>(std::max(stop->ns - start->ns, kLeastElapsedNs) / 1e6));
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return std::strstr(static_cast<const char*>(image), ".entry hold(") != nullptr
             ? give(module, nullptr)
             : CUDA_ERROR_INVALID_PTX;
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule /*module*/, const char* /*name*/) {
  return give(function, nullptr);
}

CUresult cuLaunchKernel(CUfunction /*hold*/, unsigned /*x*/, unsigned /*y*/, unsigned /*z*/,
                        unsigned /*x*/, unsigned /*y*/, unsigned /*z*/, unsigned /*shared*/,
                        CUstream on, void** parameters, void** /*extra*/) {
  on->hold = *static_cast<std::uint32_t**>(parameters[0]);
  // A host that stalls lets every other hold run out.
  static int holds = 0;
  if (gpu_is("stalling") && ++holds % 2 == 1) on->wait();
  return status();
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
