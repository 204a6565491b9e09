#pragma once

#include <string>

#include "results/run.h"

namespace opbench::results {

using Repetitions = std::map<std::string, std::vector<double>>;

// Returns the timed cases in Google Benchmark's JSON. A case that `repetitions` lacks has one.
std::string to_benchmark_json(const Run& run, const Repetitions& repetitions = {});

}  // namespace opbench::results
