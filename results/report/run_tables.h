#pragma once

#include <vector>

#include "results/judge/summary.h"
#include "results/report/json.h"
#include "results/report/table.h"
#include "results/run.h"

// A run's records as tables for programs. Column names are part of the interface.
namespace opbench::results {

// The name and the axes, with `more` about each case.
Table axes_table(const std::vector<Axes>& cases, const Table& more = {});

Table case_table(const Run& run);
Table decision_table(const std::vector<Decision>& decisions);
Table dependency_table(const std::vector<Dependency>& dependencies);
Table score_table(const std::vector<OmpScore>& scores);

// The cases, with each decision's regret and verdict on the row of its auto case.
Table flat_table(const Run& run);

// Where and how the run was made, and how it ended.
std::vector<Member> run_members(const RunInfo& info, const Summary& summary);

// Those, and all of its tables.
std::vector<Member> json_members(const Run& run, const Summary& summary);

}  // namespace opbench::results
