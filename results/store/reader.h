#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "results/judge/summary.h"
#include "results/run.h"
#include "results/store/sqlite.h"

namespace opbench::results {

// By number, or else the latest by date. Throws InputError if there is no such run.
RunInfo read_run_info(Database& database, std::optional<std::int64_t> number);
// Its findings come with the waivers that are in force today.
Run read_run(Database& database, std::optional<std::int64_t> number);

// The latest run with this label.
std::optional<std::int64_t> find_labelled_run(Database& database, const std::string& label);

std::vector<Dependency> read_dependencies(Database& database, std::int64_t run);

// Of the latest so many runs, or else of all; oldest first.
std::vector<RunOverview> read_overviews(Database& database, std::optional<std::int64_t> limit,
                                        const std::optional<Strictness>& strictness = {});

}  // namespace opbench::results
