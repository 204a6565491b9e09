#pragma once

#include <optional>
#include <span>
#include <string>

#include "results/judge/estimate.h"
#include "results/trial.h"
#include "results/verdict.h"

namespace opbench::results {

// Whether more rounds in this process could change what it says about a ratio.
bool is_clear(const Interval& ratio, double threshold);

struct Comparison {
  Verdict verdict = Verdict::kInconclusive;
  std::optional<Interval> ratio = {};
  std::string note = {};
  bool pending = false;  // Another fresh process is needed. Until then the verdict is inconclusive.
};

// Judges a case on its paired trials, oldest first; those after the verdict fell are ignored.
// One calm process settles `same`. A change needs 7 to 16 processes, a t-test across them that
// rules out chance, and their joint interval beyond the threshold.
Comparison judge_slowdown(std::span<const Trial> trials, double threshold);

// The same for builds that may use different numbers of threads. Cores that cannot be trusted slow
// the larger team alone, so such a process counts only if that team won all the same.
Comparison judge_across_teams(std::span<const Trial> trials, double threshold);

// The time of one call: the median sample, of the trusted trials if there are any.
double typical_ns(std::span<const Trial> trials);

}  // namespace opbench::results
