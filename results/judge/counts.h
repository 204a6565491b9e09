#pragma once

#include "results/cases/case.h"
#include "results/judge/slowdown.h"

// A count is nearly exact. Each process gives one sample of it for each build.
namespace opbench::results {

// Where either count is 0, it is the ratio of one more than each.
double ratio_of_counts(double candidate, double baseline);

// Returns the median of the baseline's counts, if it has any.
std::optional<double> baseline_count(std::span<const Trial> trials);

// One process settles `same`. A change must show in every one of five processes, or of ten if the
// counts vary. The threshold does not apply to allocations, of which one more is a change.
Comparison judge_counts(std::span<const Trial> trials, const Parameters& params, double threshold);

}  // namespace opbench::results
