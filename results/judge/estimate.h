#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace opbench::results {

// An estimate with its 95% confidence interval.
struct Interval {
  double estimate = 1;
  double low = 1;
  double high = 1;

  bool operator==(const Interval&) const = default;
};

// The fewest samples for which a 95% interval exists. With fewer, the interval is unbounded.
inline constexpr std::size_t kMinPairs = 6;

// None of these takes an empty sample.

double median(std::vector<double> values);

// As std::nth_element, which spends most of its time on wrongly guessed branches. Returns the
// value.
double select_nth(std::span<double> values, std::size_t n);

// The Hodges-Lehmann estimate, the median of all pairwise means, with the interval from Wilcoxon's
// signed-rank test. Unlike the plain median it is not pinned to the timer's ticks.
Interval hodges_lehmann(std::span<const double> values);

// The typical over[i] / under[i], estimated on logarithms.
Interval paired_ratio(std::span<const double> over, std::span<const double> under);

// One interval for a ratio that several processes measured: the median estimate, and bounds that
// cover each process's own estimate, since processes differ by more than their rounds do.
Interval across_processes(std::span<const Interval> ratios);

// The geometric means of the estimates and of each bound. Cases share processes, and with them
// their errors, so the interval does not narrow as they grow in number.
Interval geometric_mean(std::span<const Interval> ratios);

}  // namespace opbench::results
