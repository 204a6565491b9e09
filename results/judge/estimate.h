#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "results/verdict.h"

namespace opbench::results {

// A 95% interval needs this many samples. With fewer, the interval is unbounded.
inline constexpr std::size_t kMinPairs = 6;

// None of these takes an empty sample.

double median(std::vector<double> values);

// Works like std::nth_element and returns the value, but avoids its many mispredicted branches.
double select_nth(std::span<double> values, std::size_t n);

// Returns the median of all pairwise means, with the interval from Wilcoxon's signed-rank test.
// Unlike the plain median, this estimate is not pinned to the timer's ticks.
Interval hodges_lehmann(std::span<const double> values);

// Returns the typical over[i] / under[i], estimated on logarithms.
Interval paired_ratio(std::span<const double> over, std::span<const double> under);

// Joins the ratios that several processes measured, around their median estimate. The bounds cover
// each process's own estimate, since processes differ by more than their rounds do.
Interval across_processes(std::span<const Interval> ratios);

// Returns the geometric means of the estimates and of each bound. Cases share processes, and with
// them their errors, so the interval does not narrow as they grow in number.
Interval geometric_mean(std::span<const Interval> ratios);

}  // namespace opbench::results
