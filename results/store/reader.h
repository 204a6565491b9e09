#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "results/judge/summary.h"
#include "results/run.h"
#include "results/store/sqlite.h"

namespace opbench::results {

// By number, or else the latest. Throws InputError if there is no such run.
RunInfo read_run_info(Database& database, std::optional<std::int64_t> number);
Run read_run(Database& database, std::optional<std::int64_t> number);

// Of the latest so many runs, or else of all; oldest first.
std::vector<RunOverview> read_overviews(Database& database, std::optional<std::int64_t> limit);

struct Baseline {
  Axes axes;
  Build build;
};

// The baselines in force for a library on a kind of machine, by case name.
std::map<std::string, Baseline> read_baselines(Database& database, const std::string& library,
                                               const Machine& machine);

}  // namespace opbench::results
