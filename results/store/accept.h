#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "results/judge/coverage.h"
#include "results/store/waivers.h"

namespace opbench::results {

struct Accepted {
  std::string name;
  std::string library;
  std::int64_t run = 0;
  std::string verdict;          // Of the case, or "wrong" for its decision.
  std::optional<double> ratio;  // For a decision, the regret.
  bool was_timed = true;
  Reach reach = Reach::kNone;
  std::string baseline = {};  // The hash of the case's new baseline, if it has moved.
};

// Accepts what is flagged of the matching cases in a run, or else in the latest run of each. Throws
// InputError, and records nothing, if nothing is left to accept.
std::vector<Accepted> accept(Database& database, const Statement& statement,
                             std::optional<std::int64_t> run);

}  // namespace opbench::results
