#pragma once

#include "results/history/timeline.h"

namespace opbench::results {

// This is how the times of one run stand to those of a timeline's first.
struct OverallRatio {
  double mean = 1;  // It is geometric.
  double median = 1;
};

// Returns a ratio for each run. A case joins at the ratio of its first run, so that cases which
// come and go move nothing. Counts are left out.
std::vector<OverallRatio> overall_trend(const Timeline& timeline);

}  // namespace opbench::results
