#include "harness/subjects/library/gpu/throttle.h"

namespace opbench::harness {
namespace {

constexpr int kMultiprocessorClock = 1;
constexpr std::uint64_t kPowerCap = 0x4;
// These bits stand for the hardware slowdown, the two thermal slowdowns, and the power brake.
constexpr std::uint64_t kSlowdowns = 0x8 | 0x20 | 0x40 | 0x80;

}  // namespace

bool is_throttled(std::uint64_t reasons, unsigned clock_mhz, unsigned top_mhz) {
  return (reasons & kSlowdowns) != 0 || ((reasons & kPowerCap) != 0 && 4 * clock_mhz < 3 * top_mhz);
}

const char* Throttle::name_of_reasons(void* library) {
  const char* name = "nvmlDeviceGetCurrentClocksEventReasons";
  return dlsym(library, name) != nullptr ? name : "nvmlDeviceGetCurrentClocksThrottleReasons";
}

std::optional<Throttle> Throttle::of(const std::string& bus_id) try {
  void* library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return std::nullopt;
  Throttle throttle(library);
  std::uint64_t reasons = 0;
  if (throttle.init_() != 0 || throttle.find_(bus_id.c_str(), &throttle.device_) != 0 ||
      throttle.reasons_(throttle.device_, &reasons) != 0) {
    return std::nullopt;
  }
  throttle.top_clock_(throttle.device_, kMultiprocessorClock, &throttle.top_mhz_);
  return throttle;
} catch (const GpuFault&) {
  return std::nullopt;
}

bool Throttle::is_active() const {
  std::uint64_t reasons = 0;
  unsigned clock_mhz = top_mhz_;
  reasons_(device_, &reasons);
  if ((reasons & kPowerCap) != 0) clock_(device_, kMultiprocessorClock, &clock_mhz);
  return is_throttled(reasons, clock_mhz, top_mhz_);
}

}  // namespace opbench::harness
