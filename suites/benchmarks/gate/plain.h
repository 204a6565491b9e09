#pragma once

#include <string>
#include <vector>

#include "results/axes.h"

// The usual way to look for a slowdown: run each build once under Google Benchmark, and compare.
namespace opbench::gate {

// The first argument with which this program calls itself, since each run needs a process of its
// own.
inline constexpr const char* kPlainRun = "__plain";

// Nine repetitions of at least `seconds` each: the wall time of one call, by case.
std::vector<std::vector<double>> plain_run(const std::string& library,
                                           const std::vector<results::Axes>& cases, double seconds);

// That process. It takes the arguments after kPlainRun.
void serve_plain_run(const std::vector<std::string>& arguments);

}  // namespace opbench::gate
