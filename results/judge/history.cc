#include "results/judge/history.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "results/judge/estimate.h"
#include "results/judge/steadiness.h"

namespace opbench::results {
namespace {

// A spread is a standard deviation of the logarithm of time. A short history cannot show its own
// spread, so it starts out with two imagined runs on a shared machine. The spread has a floor,
// because even a steady machine can have a bad night.
constexpr double kPriorSpread = 0.16;
constexpr double kPriorRuns = 2;
constexpr double kLeastSpread = 0.1;
constexpr double kSpreadsToAChange = 4;
constexpr std::size_t kAgreeingProcesses = 5;

// Returns the expected spread of the next run's time around the level.
double expected_spread(std::span<const double> earlier, double level) {
  double squares = kPriorRuns * kPriorSpread * kPriorSpread;
  for (const double value : earlier) squares += std::pow(std::log(value / level), 2);
  const auto runs = static_cast<double>(earlier.size());
  return std::max(std::sqrt(squares / (kPriorRuns + runs - 1) * (1 + 1 / runs)), kLeastSpread);
}

}  // namespace

Comparison compare_with_history(std::span<const double> earlier, double value, double threshold) {
  const double level = median({earlier.begin(), earlier.end()});
  const double spread = expected_spread(earlier, level);
  const double margin = std::exp(1.96 * spread);
  const Interval ratio{value / level, value / level / margin, value / level * margin};
  const double bar = 1 + threshold;
  const auto [least, greatest] = std::ranges::minmax(earlier);
  if (value >= least / bar && value <= greatest * bar) return {Verdict::kSame, ratio};
  const double gross = std::max(std::exp(kSpreadsToAChange * spread), bar * margin);
  if (ratio.estimate > gross) return {Verdict::kSlower, ratio};
  if (ratio.estimate < 1 / gross) return {Verdict::kFaster, ratio};
  return {Verdict::kInconclusive, ratio, "history cannot tell so small a change from noise"};
}

Comparison judge_history(std::span<const double> earlier, std::span<const Trial> trials,
                         double threshold) {
  Comparison typical = compare_with_history(earlier, paid_value(trials), threshold);
  if (typical.verdict != Verdict::kSlower && typical.verdict != Verdict::kFaster) return typical;
  std::size_t agreeing = 0;
  for (const Trial& trial : trials) {
    if (!trial.distrust.empty()) continue;
    // Noise only adds time, so it can feign a slowdown but not a speed-up.
    const std::vector<double>& samples = trial.candidate.values;
    const double least = std::ranges::min(samples) / median(samples);
    const double value =
        paid_value({&trial, 1}) * (typical.verdict == Verdict::kSlower ? least : 1);
    if (compare_with_history(earlier, value, threshold).verdict != typical.verdict) {
      return {Verdict::kInconclusive, typical.ratio, "fresh processes disagreed"};
    }
    if (++agreeing == kAgreeingProcesses) return typical;
  }
  if (trials.size() - agreeing >= kAgreeingProcesses) {
    return {Verdict::kInconclusive, typical.ratio, kBusyMachine};
  }
  return {Verdict::kInconclusive, typical.ratio, "not measured again yet", true};
}

}  // namespace opbench::results
