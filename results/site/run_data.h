#pragma once

#include <unordered_map>

#include "results/report/findings.h"
#include "results/report/json.h"

// These functions give the data of a run's page.
namespace opbench::results {

// The pages know a case by its row, and a report by its full name.
using CaseIds = std::unordered_map<std::string, std::int64_t>;

// The list of runs shows this much of each.
std::vector<Member> headline_data(const Run& run);

std::vector<Member> report_data(const Run& run, const CaseIds& ids, const Invocation& invocation);

}  // namespace opbench::results
