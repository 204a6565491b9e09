#include "results/judge/history.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace opbench::results {
namespace {

// Spreads are standard deviations of the logarithm of time. A short history cannot show its own, so
// it starts out with two imagined runs on a shared machine; a calm one can still have a bad night.
constexpr double kPriorSpread = 0.16;
constexpr double kPriorRuns = 2;
constexpr double kLeastSpread = 0.1;
constexpr double kSpreadsToAChange = 4;
constexpr std::size_t kAgreeingProcesses = 5;

// Of the next run's time around the level.
double expected_spread(std::span<const double> earlier_ns, double level) {
  double squares = kPriorRuns * kPriorSpread * kPriorSpread;
  for (const double ns : earlier_ns) squares += std::pow(std::log(ns / level), 2);
  const auto runs = static_cast<double>(earlier_ns.size());
  return std::max(std::sqrt(squares / (kPriorRuns + runs - 1) * (1 + 1 / runs)), kLeastSpread);
}

}  // namespace

Comparison compare_with_history(std::span<const double> earlier_ns, double ns, double threshold) {
  const double level = median({earlier_ns.begin(), earlier_ns.end()});
  const double spread = expected_spread(earlier_ns, level);
  const double margin = std::exp(1.96 * spread);
  const Interval ratio{ns / level, ns / level / margin, ns / level * margin};
  const double bar = 1 + threshold;
  const auto [least, greatest] = std::ranges::minmax(earlier_ns);
  if (ns >= least / bar && ns <= greatest * bar) return {Verdict::kSame, ratio};
  const double gross = std::max(std::exp(kSpreadsToAChange * spread), bar * margin);
  if (ratio.estimate > gross) return {Verdict::kSlower, ratio};
  if (ratio.estimate < 1 / gross) return {Verdict::kFaster, ratio};
  return {Verdict::kInconclusive, ratio, "history cannot tell so small a change from noise"};
}

Comparison judge_history(std::span<const double> earlier_ns, std::span<const Trial> trials,
                         double threshold) {
  Comparison typical = compare_with_history(earlier_ns, typical_ns(trials), threshold);
  if (typical.verdict != Verdict::kSlower && typical.verdict != Verdict::kFaster) return typical;
  std::size_t agreeing = 0;
  for (const Trial& trial : trials) {
    if (!trial.distrust.empty()) continue;
    // Noise only adds time, so it can feign a slowdown but not a speed-up.
    const std::vector<double>& samples = trial.candidate.ns;
    const double ns =
        typical.verdict == Verdict::kSlower ? std::ranges::min(samples) : median(samples);
    if (compare_with_history(earlier_ns, ns, threshold).verdict != typical.verdict) {
      return {Verdict::kInconclusive, typical.ratio, "fresh processes disagreed"};
    }
    if (++agreeing == kAgreeingProcesses) return typical;
  }
  if (trials.size() - agreeing >= kAgreeingProcesses) {
    return {Verdict::kInconclusive, typical.ratio, "the machine was busy"};
  }
  return {Verdict::kInconclusive, typical.ratio, "not measured again yet", true};
}

}  // namespace opbench::results
