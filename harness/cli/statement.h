#pragma once

#include "harness/cli/command.h"
#include "results/store/waivers.h"

namespace opbench::harness {

// --reason and --by, with the pattern and the library that they are about.
void declare_statement(Options& options);
results::Statement statement_of(const Arguments& arguments);

}  // namespace opbench::harness
