#pragma once

#include <functional>
#include <string>

namespace opbench::harness {

// A meter returns the running total of a metric, from any fixed start.
using Meter = std::function<double()>;

double steady_ns();

// Returns the meter of a metric. Time has none, since Google Benchmark or the GPU may measure it.
Meter meter_of(const std::string& metric);

}  // namespace opbench::harness
