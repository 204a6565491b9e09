#include "results/judge/unpaired.h"

#include <algorithm>
#include <cmath>

#include "results/history/timeline.h"
#include "results/judge/slowdown.h"

namespace opbench::results {
namespace {

// Both are standard deviations, as shares of the time. A machine drifts between two runs, which no
// repetition shows. A few repetitions cannot show their own spread, so one is imagined.
constexpr double kDrift = 0.05;
constexpr double kImaginedSpread = 0.1;

// Returns the least time that a result can tell, if its own is 0.
double floor_of(const CaseResult& result) {
  if (*result.value > 0) return 0;
  const auto found = result.counters.find(kResolution);
  return found == result.counters.end() ? kUsualResolutionNs : found->second;
}

double variance_of(const CaseResult& result, double floor) {
  const std::vector<double> values =
      result.trials.empty() ? std::vector{*result.value} : result.trials[0].candidate.values;
  double squares = kImaginedSpread * kImaginedSpread;
  for (const double value : values)
    squares += std::pow(std::max(value, floor) / std::max(*result.value, floor) - 1, 2);
  return squares / std::pow(static_cast<double>(values.size()), 2);
}

Comparison compare_unpaired(const CaseResult& base, const CaseResult& candidate, double threshold) {
  const double floor = std::max(floor_of(base), floor_of(candidate));
  const double before = std::max(*base.value, floor);
  const double after = std::max(*candidate.value, floor);
  const double margin = std::exp(
      1.96 * std::sqrt(kDrift * kDrift + variance_of(base, floor) + variance_of(candidate, floor)));
  const Interval ratio{after / before, after / before / margin, after / before * margin};
  const double bar = 1 + threshold;
  if (ratio.low > bar) return {Verdict::kSlower, ratio};
  if (ratio.high < 1 / bar) return {Verdict::kFaster, ratio};
  if (ratio.estimate <= bar && ratio.estimate >= 1 / bar) return {Verdict::kSame, ratio};
  return {Verdict::kInconclusive, ratio,
          "unpaired results cannot tell so small a change from noise"};
}

}  // namespace

CaseResult judge_unpaired(const CaseResult* base, CaseResult candidate, double threshold,
                          bool is_one_machine) {
  const bool had_time = base != nullptr && base->value;
  Comparison found{Verdict::kNew, {}, "only the candidate has a time for it"};
  candidate.gap = Gap::kNone;
  if (!candidate.value) {
    found = {candidate.verdict == Verdict::kFailed ? Verdict::kFailed : Verdict::kSkipped,
             {},
             candidate.note};
    if (had_time && found.verdict == Verdict::kSkipped) candidate.gap = Gap::kSkip;
  } else if (had_time && !base->route.empty() && !candidate.route.empty() &&
             base->route != candidate.route) {
    found.note = "the base has another version of the benchmark";
  } else if (had_time) {
    found = compare_unpaired(*base, candidate, candidate.threshold.value_or(threshold));
    if (!is_one_machine)
      found = {Verdict::kInconclusive, found.ratio, "the two come from different kinds of machine"};
  }
  candidate.verdict = found.verdict;
  candidate.ratio = found.ratio;
  candidate.note = found.note;
  candidate.evidence = found.ratio ? Evidence::kUnpaired : Evidence::kNone;
  return candidate;
}

}  // namespace opbench::results
