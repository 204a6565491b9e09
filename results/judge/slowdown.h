#pragma once

#include <optional>
#include <span>
#include <string>

#include "results/judge/estimate.h"
#include "results/trial.h"
#include "results/verdict.h"

namespace opbench::results {

// A change needs the process that saw it, three fresh ones that agree and one more at the end.
inline constexpr std::size_t kAgreeingProcesses = 5;

// Whether more rounds in this process could change what it says about a ratio.
bool is_clear(const Interval& ratio, double threshold);

struct Comparison {
  Verdict verdict = Verdict::kInconclusive;
  std::optional<Interval> ratio = {};
  std::string note = {};
  bool pending = false;  // Another fresh process is needed. Until then the verdict is inconclusive.
};

// Judges a case on its paired trials, oldest first; those after the verdict fell are ignored.
// The joint interval of the agreeing processes must lie beyond the threshold. One clear process
// that disagrees is enough to stop a change.
Comparison judge_slowdown(std::span<const Trial> trials, double threshold);

// The time of one call: the median sample, of the trusted trials if there are any.
double typical_ns(std::span<const Trial> trials);

}  // namespace opbench::results
