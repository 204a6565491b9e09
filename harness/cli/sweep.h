#pragma once

#include "harness/cases/suite.h"
#include "harness/cli/command.h"

namespace opbench::harness {

void declare_plot(Options& options);

// Sweeps the kernels that the operands name, over the suite's sizes, and prints the report.
Status sweep_kernels(const Arguments& arguments, const Suite& suite);

}  // namespace opbench::harness
