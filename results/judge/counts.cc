#include "results/judge/counts.h"

#include <algorithm>
#include <cmath>

#include "results/judge/estimate.h"

namespace opbench::results {
namespace {

constexpr std::size_t kProcessesToClear = 3;
constexpr std::size_t kSteadyProcesses = 5;
// If both builds draw their counts from one distribution, ten of one all exceed ten of the other
// once in 185,000 times.
constexpr std::size_t kVaryingProcesses = 10;
// Counts are steady if they vary by no more than this share of the change.
constexpr double kSteadyShare = 0.1;

}  // namespace

double ratio_of_counts(double candidate, double baseline) {
  return candidate > 0 && baseline > 0 ? candidate / baseline : (candidate + 1) / (baseline + 1);
}

std::optional<double> baseline_count(std::span<const Trial> trials) {
  std::vector<double> counts;
  for (const Trial& trial : trials)
    counts.insert(counts.end(), trial.baseline.values.begin(), trial.baseline.values.end());
  return counts.empty() ? std::nullopt : std::optional(median(counts));
}

Comparison judge_counts(std::span<const Trial> trials, const Parameters& params, double threshold) {
  const double bar = params["metric"] == "allocations" ? 1 : 1 + threshold;
  const auto exceeds = [&](double more, double less) {
    return more > less * bar && more - less >= trials[0].resolution;
  };
  Comparison open{.note = "not measured again yet", .pending = true};
  std::vector<double> ours;
  std::vector<double> theirs;
  std::size_t unfair = 0;
  for (const Trial& trial : trials) {
    if (trial.baseline.values.empty()) continue;
    const double own = trial.candidate.values[0];
    const double other = trial.baseline.values[0];
    // Auto's choice follows the clock, so near its crossover two builds may differ by chance.
    if (params["mode"] == "auto" && trial.candidate.threads != trial.baseline.threads &&
        (exceeds(own, other) || exceeds(other, own))) {
      if (++unfair < kVaryingProcesses) continue;
      return {.note = "auto took other threads than its baseline, so their counts differ"};
    }
    ours.push_back(own);
    theirs.push_back(other);
    const auto [our_least, our_most] = std::ranges::minmax(ours);
    const auto [their_least, their_most] = std::ranges::minmax(theirs);
    const double now = median(ours);
    const double before = median(theirs);
    const double estimate = ratio_of_counts(now, before);
    open.ratio = {estimate, std::min(estimate, ratio_of_counts(our_least, their_most)),
                  std::max(estimate, ratio_of_counts(our_most, their_least))};
    const std::size_t processes = ours.size();
    if (!exceeds(now, before) && !exceeds(before, now) &&
        (processes == 1 || processes >= kProcessesToClear))
      return {Verdict::kSame, open.ratio};
    const bool are_apart = exceeds(our_least, their_most) || exceeds(their_least, our_most);
    const bool are_steady =
        our_most - our_least + their_most - their_least <= kSteadyShare * std::abs(now - before);
    if (are_apart && processes >= (are_steady ? kSteadyProcesses : kVaryingProcesses))
      return {now > before ? Verdict::kSlower : Verdict::kFaster, open.ratio};
    if (!are_apart && processes >= kSteadyProcesses)
      return {Verdict::kInconclusive, open.ratio, "its count varies from process to process"};
  }
  return open;
}

}  // namespace opbench::results
