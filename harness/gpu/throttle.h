#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "harness/gpu/driver.h"

namespace opbench::harness {

// From NVML's set of reasons, and the clock. Under load a GPU nearly always touches its power cap,
// so that counts only where it costs a quarter of the clock.
bool is_throttled(std::uint64_t reasons, unsigned clock_mhz, unsigned top_mhz);

// Asks NVML whether a GPU is slowing itself down.
class Throttle {
 public:
  // Absent if there is no NVML, or it does not know the GPU.
  static std::optional<Throttle> of(const std::string& bus_id);

  bool is_active() const;

 private:
  explicit Throttle(void* library) : library_(library) {}

  void* library_;
  DriverCall<> init_{library_, "nvmlInit_v2"};
  DriverCall<const char*, void**> find_{library_, "nvmlDeviceGetHandleByPciBusId_v2"};
  DriverCall<void*, std::uint64_t*> reasons_{library_, "nvmlDeviceGetCurrentClocksThrottleReasons"};
  DriverCall<void*, int, unsigned*> clock_{library_, "nvmlDeviceGetClockInfo"};
  DriverCall<void*, int, unsigned*> top_clock_{library_, "nvmlDeviceGetMaxClockInfo"};
  void* device_ = nullptr;
  unsigned top_mhz_ = 0;
};

}  // namespace opbench::harness
