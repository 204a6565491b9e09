#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "harness/commits/recipe.h"
#include "results/report/bisection.h"

namespace opbench::harness {

struct BisectRequest {
  std::string name;  // It names the case.
  std::string good;
  std::string bad;
  Recipe recipe;
  results::Limits limits;
  ProcessOptions workers;
  std::function<void(const std::string&)> say;
};

// Builds commits in worktrees of the checkout around the working directory, and pairs each with the
// good one. Throws InputError if either end does not build or the bad one is not slower, and
// Interrupted after Ctrl-C. However it ends, it leaves nothing behind.
results::Bisection find_first_slow_commit(BisectRequest request);

}  // namespace opbench::harness
