#pragma once

#include "harness/run/runner.h"
#include "results/judge/rivals.h"

namespace opbench::harness {

struct Swept {
  results::Run run;
  std::vector<results::Rivalry> rivalries = {};  // They are not stored.
};

// Times the named kernels of the requests' subjects by size, and stores that. If there are several
// names or subjects, it then times the kernels as rivals. Throws InputError before it measures.
Swept run_sweep(const Requests& requests, const Values& names);

}  // namespace opbench::harness
