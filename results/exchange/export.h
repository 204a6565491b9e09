#pragma once

#include <string>

#include "results/run.h"

namespace opbench::results {

// Returns the timed cases in Google Benchmark's JSON. Each case is one repetition, because a run's
// samples are not independent and a U-test on them would raise false alarms.
std::string to_benchmark_json(const Run& run);

}  // namespace opbench::results
