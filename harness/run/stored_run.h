#pragma once

#include <filesystem>
#include <functional>

#include "harness/run/campaign.h"
#include "harness/run/workload.h"
#include "results/run.h"

namespace opbench::harness {

struct RunRequest {
  Target target;
  std::filesystem::path database;
  std::string label;
  results::Limits limits;
  WorkerOptions workers;
  std::function<void(const Progress&)> progress;
};

// Measures the target against its baselines, storing results as they come, and returns the run as
// it was stored. Bad input throws InputError before anything is measured or written.
results::Run make_run(const RunRequest& request);

}  // namespace opbench::harness
