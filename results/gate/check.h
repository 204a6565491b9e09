#pragma once

#include "results/judge/summary.h"
#include "results/store/sqlite.h"

// These functions read stored runs with the waivers that are in force today.
namespace opbench::results {

// Without a number it reads the latest run by date. Throws InputError if there is no such run.
Run read_run(Database& database, std::optional<std::int64_t> number);

// Returns the latest `limit` runs, or all without a limit. The oldest comes first.
std::vector<RunOverview> read_overviews(Database& database, std::optional<std::int64_t> limit,
                                        const std::optional<Strictness>& strictness = {});

// An empty label or library matches every run.
struct GateQuery {
  std::string label = {};
  std::string library = {};
  std::optional<Strictness> strictness = {};
};

// Returns the run that gives the verdict when none is named. Throws InputError if no run matches.
Run read_gate(Database& database, const GateQuery& query);

}  // namespace opbench::results
