#pragma once

#include "results/history/timeline.h"

namespace opbench::results {

// This is how the cases of one run stand to those of a timeline's first.
struct OverallRatio {
  // This is the geometric mean of what pairs measured, so the machine's speed is not in it. An
  // imported case has no pairs, and counts by its times.
  double mean = 1;
  double median_time = 1;  // This follows the stored times.
};

// Returns a ratio for each run. Cases that come and go move nothing, and counts are left out. A run
// with under half of the cases leaves the others where they were.
std::vector<OverallRatio> overall_trend(const Timeline& timeline);

}  // namespace opbench::results
