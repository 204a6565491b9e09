#pragma once

#include <string>
#include <vector>

#include "results/cases/case.h"

// The usual way to find a slowdown is to run each build once under Google Benchmark and compare.
namespace opbench::gate {

// Each run needs a process of its own, so this program calls itself with this first argument.
inline constexpr const char* kPlainRun = "__plain";

// Returns each case's wall time for one call, from nine repetitions of at least `seconds` each.
std::vector<std::vector<double>> plain_run(const std::string& library,
                                           const std::vector<results::Case>& cases, double seconds);

// Carries out a plain run in the child process. It takes the arguments after kPlainRun.
void serve_plain_run(const std::vector<std::string>& arguments);

}  // namespace opbench::gate
