#pragma once

#include <span>

#include "results/trial.h"
#include "results/verdict.h"

// A process takes two looks at a case. The sharp look has many short samples, and leaves out what
// only some calls pay. The whole look has one mean for each build, and leaves out nothing. Where
// the two agree the case is steady, and the sharp look judges it. Otherwise the means do.
namespace opbench::results {

// The truth is the mean of a plain run of this length.
inline constexpr double kPlainRunNs = 500e6;
// A window of this length holds whatever a plain run pays ten times.
inline constexpr double kFirstWindowNs = kPlainRunNs / 8;

double longest_window(std::span<const Trial> trials);

// Returns whether the trial's looks agree on the ratio. If only the candidate had a window, it
// returns whether that holds no gross cost that the samples lack.
bool looks_agree(const Trial& trial, double threshold);

// Trials come oldest first. A case that has had no window counts as steady.
bool is_steady(std::span<const Trial> trials, double threshold);

// This says how the next process takes the whole look. A length of 0 says that it need not.
struct NextWindow {
  double ns = 0;
  bool runs_plainly = false;  // Each build runs to its end, without taking turns with the other.
  bool is_check = false;      // Both looks have seen a change, and only its size is in doubt.
};

NextWindow next_window(std::span<const Trial> trials, double threshold);

// Returns the ratio that each trial's judging look found, or nothing where it cannot judge.
std::vector<std::optional<Interval>> judging_ratios(std::span<const Trial> trials, bool is_steady,
                                                    double threshold);

// Returns what a call costs: the mean of the longest windows, unless the samples agree with it.
double paid_value(std::span<const Trial> trials);

}  // namespace opbench::results
