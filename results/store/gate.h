#pragma once

#include <optional>
#include <string>

#include "results/run.h"
#include "results/store/sqlite.h"

namespace opbench::results {

// What is empty matches every run.
struct GateQuery {
  std::string label = {};
  std::string library = {};
  std::optional<Strictness> strictness = {};
};

// The run that gives the verdict when none is named. These have a say: the latest run of any kind,
// the latest `run` or import of each library, and each earlier one with a finding that is still
// open. The answer is the one with the worst status, or the latest of those; it names the others.
// Throws InputError if no run matches.
Run read_gate(Database& database, const GateQuery& query);

}  // namespace opbench::results
