// This fakes NVML for tests. NVML_REASONS is the name under which it reports reasons for
// throttling.

#include <cstdint>

#include "harness/testing/fake_stream.h"

#pragma GCC visibility push(default)
extern "C" {

int nvmlInit_v2() { return 0; }

int nvmlDeviceGetHandleByPciBusId_v2(const char* /*id*/, void** device) {
  *device = nullptr;
  return 0;
}

int nvmlDeviceGetMaxClockInfo(void* /*device*/, int /*clock*/, unsigned* mhz) {
  *mhz = 2000;
  return 0;
}

// The GPU is always at its power cap, but FAKE_GPU decides when that slows its clock.
int NVML_REASONS(void* /*device*/, std::uint64_t* reasons) {
  *reasons = 4;
  return 0;
}

int nvmlDeviceGetClockInfo(void* /*device*/, int /*clock*/, unsigned* mhz) {
  static int looks = 0;
  const bool is_slow = gpu_is("throttled") || (gpu_is("fitful") && ++looks % 3 == 0);
  *mhz = is_slow ? 1000 : 1900;
  return 0;
}
}
#pragma GCC visibility pop
