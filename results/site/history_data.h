#pragma once

#include "results/gate/check.h"
#include "results/history/timeline.h"
#include "results/report/json.h"

// These functions give the data that the pages show of many runs.
namespace opbench::results {

// Returns every case with its axes, and what has happened to each: moves of its baseline,
// acceptances, renames and diagnoses.
std::vector<Member> case_data(Database& database, const Values& libraries);

// Returns a timeline's overall trend, its lasting changes, and its noisiest cases.
std::vector<Member> trend_data(const Timeline& timeline);

std::vector<Member> finding_data(const std::vector<StandingFinding>& findings);

}  // namespace opbench::results
