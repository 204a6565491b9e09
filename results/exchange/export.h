#pragma once

#include <string>

#include "results/run.h"

namespace opbench::results {

// The timed cases, as Google Benchmark writes them. Each is one repetition: a run's samples are not
// independent, and a U-test on them would cry wolf.
std::string to_benchmark_json(const Run& run);

}  // namespace opbench::results
