#pragma once

#include "harness/plan/plan.h"

// These functions run a stored run's build and its baselines again, from the archive. They store
// each diagnosis with its run.
namespace opbench::harness {

// Without a run, it takes the latest that has the case and a baseline for it. Throws InputError.
results::Explanation explain_case(const RunRequest& request, const std::string& name,
                                  const std::string& library, std::optional<std::int64_t> run);

// Explains the run's worst slowdowns, and finds the others that have the cause of one of those. A
// slowdown that cannot be explained gets a warning.
void explain_findings(const RunRequest& request, std::size_t count, results::Run& run);

}  // namespace opbench::harness
