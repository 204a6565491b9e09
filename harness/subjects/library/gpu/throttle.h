#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "harness/subjects/library/gpu/driver.h"

namespace opbench::harness {

// `reasons` is NVML's bit set of reasons for throttling. Under load a GPU nearly always touches its
// power cap, so the cap counts only if it costs over a quarter of the clock speed.
bool is_throttled(std::uint64_t reasons, unsigned clock_mhz, unsigned top_mhz);

// This asks NVML whether a GPU is slowing itself down.
class Throttle {
 public:
  // Returns nothing if NVML is absent, lacks a function, or does not know the GPU.
  static std::optional<Throttle> of(const std::string& bus_id);

  bool is_active() const;

 private:
  explicit Throttle(void* library) : library_(library) {}

  // NVML has renamed this function, and has deprecated the old name.
  static const char* name_of_reasons(void* library);

  void* library_;
  DriverCall<> init_{library_, "nvmlInit_v2"};
  DriverCall<const char*, void**> find_{library_, "nvmlDeviceGetHandleByPciBusId_v2"};
  DriverCall<void*, std::uint64_t*> reasons_{library_, name_of_reasons(library_)};
  DriverCall<void*, int, unsigned*> clock_{library_, "nvmlDeviceGetClockInfo"};
  DriverCall<void*, int, unsigned*> top_clock_{library_, "nvmlDeviceGetMaxClockInfo"};
  void* device_ = nullptr;
  unsigned top_mhz_ = 0;
};

}  // namespace opbench::harness
