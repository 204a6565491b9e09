#include "results/judge/drift.h"

#include "results/judge/estimate.h"
#include "results/judge/steadiness.h"

namespace opbench::results {
namespace {

// The time that a team takes to wake varies even more.
constexpr double kLeastDriftOfATeam = 5;
constexpr std::size_t kProcessesToADrift = 5;

}  // namespace

Drift find_drift(const Pairing& pairing, std::span<const Trial> trials) {
  std::vector<double> values;
  std::vector<double> yardsticks;
  for (const PastValue& past : pairing.past) {
    if (past.yardstick_ns <= 0 || past.value <= 0) continue;
    values.push_back(past.value);
    yardsticks.push_back(past.yardstick_ns);
  }
  if (values.empty()) return {};
  std::vector<double> ratios;
  for (Trial trial : trials) {
    if (!trial.distrust.empty() || trial.baseline.values.empty()) continue;
    if (!pairing.identical) trial.candidate = trial.baseline;
    // Noise only adds time, so the fastest sample counts.
    const std::vector<double>& samples = trial.candidate.values;
    const double ratio = paid_value({&trial, 1}) / median(values);
    const double machine = std::max(trial.yardstick_ns / median(yardsticks), 1.0);
    const double least = trial.candidate.threads > 1 ? kLeastDriftOfATeam : kLeastDrift;
    if (!(ratio * std::ranges::min(samples) / median(samples) > least * machine)) return {};
    ratios.push_back(ratio);
  }
  if (ratios.empty()) return {};
  return {median(ratios),
          ratios.size() < kProcessesToADrift && trials.size() < 2 * kProcessesToADrift};
}

}  // namespace opbench::results
