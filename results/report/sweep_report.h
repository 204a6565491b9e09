#pragma once

#include <string>

#include "results/judge/crossover.h"
#include "results/report/run_report.h"

namespace opbench::results {

// "parallel wins from 6,144 elements, auto switches at 8,192, worst loss 4%"
std::string describe(const Curve& curve);

// For people: each kernel's table by size, its plot, and its sentence.
std::string render_sweep(const Run& run, const ReportOptions& options);

// A panel for each kernel.
std::string sweep_svg(const Run& run);

}  // namespace opbench::results
