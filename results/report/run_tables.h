#pragma once

#include "results/judge/summary.h"
#include "results/report/findings.h"
#include "results/report/json.h"

// These functions give a run's records as tables for programs. The columns are an interface.
namespace opbench::results {

// Returns a case's value on an axis, as a number where it is one.
Cell axis_cell(const Parameters& params, const std::string& axis);

// Returns each case's name and axes, with `more` about it.
Table case_list(const std::vector<Case>& cases, const Table& more = {});

// Returns the cases, with each decision's regret and verdict on the row of its auto case.
Table flat_table(const Run& run, const Invocation& invocation);

// run_members() says how the run was made and how it ended. json_members() adds the run's tables.
std::vector<Member> run_members(const RunInfo& info, const Summary& summary);
std::vector<Member> json_members(const Run& run, const Summary& summary,
                                 const Invocation& invocation);

}  // namespace opbench::results
