#pragma once

#include <string>

#include "results/judge/rivals.h"
#include "results/report/run_report.h"

namespace opbench::results {

// Returns text like "parallel wins from 6,144 elements, auto switches at 8,192, worst loss 4%".
std::string describe(const Curve& curve);

// People get each kernel's table by size, its plot, and a sentence about it.
std::string render_sweep(const Run& run, const ReportOptions& options,
                         const std::vector<Rivalry>& rivalries = {});

// Draws a panel for each kernel.
std::string sweep_svg(const Run& run, const std::vector<Rivalry>& rivalries = {});

}  // namespace opbench::results
