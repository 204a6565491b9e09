#include "results/judge/slowdown.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

namespace opbench::results {
namespace {

// How many processes may be too noisy to say anything: without a suspicion, and with one.
constexpr int kSpareProcesses = 1;
constexpr int kSpareProcessesForSuspects = 3;

// What one process says.
Verdict read(const Interval& ratio, double threshold) {
  const double bar = 1 + threshold;
  if (ratio.estimate > bar) return ratio.low > 1 ? Verdict::kSlower : Verdict::kInconclusive;
  if (ratio.estimate < 1 / bar) return ratio.high < 1 ? Verdict::kFaster : Verdict::kInconclusive;
  const double twice = 1 + 2 * threshold;
  return ratio.high < twice && ratio.low > 1 / twice ? Verdict::kSame : Verdict::kInconclusive;
}

// Where a kernel lands in memory can tilt it by a few percent in every process. Such kernels are
// also the restless ones, so a change must clear the threshold by more than its own uncertainty.
Comparison conclude(Verdict suspicion, std::span<const Interval> agreeing, double threshold) {
  const Interval ratio = across_processes(agreeing);
  if (is_clear(ratio, threshold)) return {suspicion, ratio};
  return {Verdict::kInconclusive, ratio,
          fmt::format("seemed {}, but not clearly beyond the threshold", name_of(suspicion))};
}

}  // namespace

bool is_clear(const Interval& ratio, double threshold) {
  const double bar = 1 + threshold;
  return ratio.low > bar || ratio.high < 1 / bar || (ratio.low > 1 / bar && ratio.high < bar);
}

Comparison judge_slowdown(std::span<const Trial> trials, double threshold) {
  std::vector<Interval> all;
  std::vector<Interval> agreeing;
  Verdict suspicion = Verdict::kSame;
  int unclear = 0;
  for (const Trial& trial : trials) {
    if (trial.baseline.ns.empty()) continue;
    const Interval ratio = all.emplace_back(paired_ratio(trial.candidate.ns, trial.baseline.ns));
    const Verdict reading = read(ratio, threshold);
    if (reading == Verdict::kInconclusive) {
      // A large change that noise blurs deserves as many tries as one that it does not.
      const bool suspect = !agreeing.empty() || ratio.estimate > 1 + 4 * threshold;
      if (++unclear <= (suspect ? kSpareProcessesForSuspects : kSpareProcesses)) continue;
      return {Verdict::kInconclusive, across_processes(all),
              trial.distrust.empty() ? "the timings were too noisy" : trial.distrust};
    }
    if (reading == Verdict::kSame && agreeing.size() <= 1) return {reading, ratio};
    if (!agreeing.empty() && reading != suspicion) {
      return {Verdict::kInconclusive, across_processes(all), "fresh processes disagreed"};
    }
    suspicion = reading;
    agreeing.push_back(ratio);
    if (agreeing.size() == kAgreeingProcesses) return conclude(suspicion, agreeing, threshold);
  }
  return {.ratio = all.empty() ? std::nullopt : std::optional(across_processes(all)),
          .note = agreeing.empty()
                      ? "not measured again yet"
                      : fmt::format("seemed {}, not confirmed yet", name_of(suspicion)),
          .pending = true};
}

double typical_ns(std::span<const Trial> trials) {
  const auto is_trusted = [](const Trial& trial) { return trial.distrust.empty(); };
  const bool any_trusted = std::ranges::any_of(trials, is_trusted);
  std::vector<double> samples;
  for (const Trial& trial : trials) {
    if (any_trusted && !is_trusted(trial)) continue;
    samples.insert(samples.end(), trial.candidate.ns.begin(), trial.candidate.ns.end());
  }
  return median(samples);
}

}  // namespace opbench::results
