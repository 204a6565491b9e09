#include "harness/timing/meter.h"

#include <chrono>
#include <map>

namespace opbench::harness {

double steady_ns() {
  // It counts from the first call, so that a double holds it to the nanosecond.
  static const auto start = std::chrono::steady_clock::now();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

Meter meter_of(const std::string& metric) {
  static const std::map<std::string, Meter> meters{
      {"time", {}},
  };
  return meters.at(metric);
}

}  // namespace opbench::harness
