#include "results/judge/slowdown.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <fmt/format.h>

#include "results/judge/estimate.h"
#include "results/judge/steadiness.h"

namespace opbench::results {
namespace {

// Where a kernel lands in memory biases it, anew in each process and by far more than its rounds
// differ. So the test is across processes. A bias can take one of only a few values, which a few
// processes may share by chance.
constexpr std::size_t kProcessesToGiveUp = 4;
constexpr std::size_t kMinProcesses = 7;
constexpr std::size_t kMaxProcesses = 16;
// A change that is likely to be confirmed with this many processes gets them.
constexpr std::size_t kMaxProcessesIfLikely = 32;
constexpr std::size_t kUnfairProcessesToGiveUp = 8;
constexpr double kMaxChance = 5e-6;
// A change of this share of the threshold is suspect, since a real one may look this small once.
constexpr double kSuspectShare = 2.0 / 3;
// One process says `same` only if it rules out a change of this many thresholds.
constexpr double kSameBars = 1.5;
// Each change is capped at this many medians, so that a far larger one does not inflate the spread.
constexpr double kMaxWeight = 1.5;
// Processes whose changes scatter this much will not settle a case, however many it gets.
constexpr double kHopelessScatter = 0.2;
// Where a kernel lands in memory does not explain a ratio beyond this.
constexpr double kMostBias = 1.25;

// Changes and bars are logarithms of ratios.
double size_of(double ratio) { return std::abs(std::log(ratio)); }

bool lies_within(const Interval& ratio, double bar) {
  return size_of(ratio.low) < bar && size_of(ratio.high) < bar;
}

struct Joint {
  Interval ratio;
  double strength = 0;  // This is the mean of the processes' changes over their scatter.
  double scatter = 0;   // This is their standard deviation.
};

// It needs at least two changes.
Joint join(const std::vector<double>& changes) {
  const auto [mean, variance] = boost::math::statistics::mean_and_sample_variance(changes);
  const double scatter = std::sqrt(variance + 1e-18);
  const auto count = static_cast<double>(changes.size());
  const double margin =
      quantile(boost::math::students_t(count - 1), 0.975) * scatter / std::sqrt(count);
  return {{std::exp(mean), std::exp(mean - margin), std::exp(mean + margin)},
          std::abs(mean) / scatter,
          scatter};
}

// Returns the strength at which this many processes rule out chance.
double strength_needed(std::size_t processes) {
  const auto count = static_cast<double>(processes);
  return quantile(boost::math::students_t(count - 1), 1 - kMaxChance) / std::sqrt(count);
}

// Returns what several processes say together, or nothing if another is needed.
std::optional<Comparison> conclude(std::span<const Interval> ratios, double bar) {
  std::vector<double> changes;
  for (const Interval& ratio : ratios) changes.push_back(std::log(ratio.estimate));
  const Joint whole = join(changes);
  const double middle = median(changes);
  const double cap = kMaxWeight * middle;
  for (double& change : changes) change = cap > 0 ? std::min(change, cap) : std::max(change, cap);
  const Joint capped = join(changes);
  const Interval& ratio = capped.ratio;
  if (std::abs(middle) < kSuspectShare * bar ||
      capped.strength < strength_needed(kMaxProcesses) / 2) {
    const Interval all = across_processes(ratios);
    if (std::abs(middle) < bar && lies_within(all, 2 * bar)) return Comparison{Verdict::kSame, all};
    if (ratios.size() >= kMinProcesses && size_of(whole.ratio.estimate) < bar &&
        lies_within(whole.ratio, 2 * bar))
      return Comparison{Verdict::kSame, whole.ratio};
    if (ratios.size() < kMaxProcesses && whole.scatter < kHopelessScatter) return std::nullopt;
    return Comparison{Verdict::kInconclusive, all, "fresh processes disagreed"};
  }
  if (ratios.size() < kMinProcesses) return std::nullopt;
  if (lies_within(ratio, bar)) return Comparison{Verdict::kSame, ratio};
  const Verdict change = ratio.estimate > 1 ? Verdict::kSlower : Verdict::kFaster;
  const bool is_real = capped.strength > strength_needed(ratios.size());
  if (is_real && std::min(size_of(ratio.low), size_of(ratio.high)) > bar)
    return Comparison{change, ratio};
  if (ratios.size() < kMaxProcesses) return std::nullopt;
  if (size_of(ratio.estimate) < bar) return Comparison{Verdict::kSame, ratio};
  const double final_margin = std::log(ratio.high / ratio.estimate) *
                              std::sqrt(static_cast<double>(ratios.size()) / kMaxProcessesIfLikely);
  if (ratios.size() < kMaxProcessesIfLikely &&
      capped.strength > strength_needed(kMaxProcessesIfLikely) &&
      size_of(ratio.estimate) - final_margin / 2 > bar)
    return std::nullopt;
  return Comparison{
      Verdict::kInconclusive, ratio,
      fmt::format("seemed {}, but not clearly beyond the threshold", name_of(change))};
}

// A gain gets one process less than a loss, since it raises no alarm.
std::optional<Comparison> follow(Siblings siblings, std::span<const Interval> ratios, double bar) {
  const Interval all = across_processes(ratios);
  const bool is_gain = all.estimate < 1;
  const std::size_t needed =
      (is_gain ? 1U : 2U) + (size_of(all.estimate) < size_of(kMostBias) ? 1U : 0U);
  if (!(is_gain ? siblings.are_faster : siblings.are_slower) || ratios.size() < needed)
    return std::nullopt;
  if (std::log(all.low) > bar) return Comparison{Verdict::kSlower, all};
  if (std::log(all.high) < -bar) return Comparison{Verdict::kFaster, all};
  if (is_gain && std::log(all.high) < kSuspectShare * bar && size_of(all.estimate) < 2 * bar)
    return Comparison{Verdict::kSame, all};
  return std::nullopt;
}

std::vector<double> trusted_samples(std::span<const Trial> trials) {
  const auto is_trusted = [](const Trial& trial) { return trial.distrust.empty(); };
  const bool any_trusted = std::ranges::any_of(trials, is_trusted);
  std::vector<double> samples;
  for (const Trial& trial : trials) {
    if (any_trusted && !is_trusted(trial)) continue;
    samples.insert(samples.end(), trial.candidate.values.begin(), trial.candidate.values.end());
  }
  return samples;
}

Comparison judge_by_look(std::span<const Trial> trials, double threshold, bool is_steady,
                         Siblings siblings) {
  const double bar = std::log1p(threshold);
  std::vector<Interval> ratios;
  int suspicions = 0;
  int drowned = 0;
  bool seemed_same = false;
  for (std::size_t i = 0; const auto& judging : judging_ratios(trials, is_steady, threshold)) {
    const Trial& trial = trials[i++];
    if (!judging) continue;
    const Interval ratio = ratios.emplace_back(*judging);
    if (size_of(ratio.estimate) >= kSuspectShare * bar) {
      ++suspicions;
    } else if (suspicions <= 1 && lies_within(ratio, kSameBars * bar)) {
      // One process's bias can hide most of a change, so a second must clear up any doubt.
      if (std::log(ratio.high) < kSuspectShare * bar || std::exchange(seemed_same, true))
        return {Verdict::kSame, ratio};
    }
    // Waiting for a busy machine's scheduler takes long, and teaches little.
    if (is_steady && !trial.distrust.empty() && ratio.low < 1 && ratio.high > 1 && ++drowned == 2 &&
        i == 2) {
      return {Verdict::kInconclusive, across_processes(ratios), trial.distrust};
    }
    if (ratios.size() < kProcessesToGiveUp) continue;
    if (const auto conclusion = conclude(ratios, bar)) return *conclusion;
  }
  if (ratios.empty()) return {.note = "not measured again yet", .pending = true};
  if (const auto conclusion = follow(siblings, ratios, bar)) return *conclusion;
  const Interval ratio = across_processes(ratios);
  return {.ratio = ratio,
          .note = size_of(ratio.estimate) < bar
                      ? "not measured again yet"
                      : fmt::format("seemed {}, not confirmed yet",
                                    ratio.estimate > 1 ? "slower" : "faster"),
          .pending = true};
}

}  // namespace

bool is_clear(const Interval& ratio, double threshold) {
  const double bar = std::log1p(threshold);
  const double suspect = kSuspectShare * bar;
  return std::log(ratio.low) > bar || std::log(ratio.high) < -bar ||
         (lies_within(ratio, kSameBars * bar) &&
          (std::log(ratio.high) < suspect || std::log(ratio.low) > suspect));
}

Comparison judge_slowdown(std::span<const Trial> trials, double threshold, Siblings siblings) {
  return judge_by_look(trials, threshold, is_steady(trials, threshold), siblings);
}

Comparison judge_across_teams(std::span<const Trial> trials, double threshold, Siblings siblings) {
  std::vector<Trial> fair;
  std::string teams;
  std::string distrust;
  const bool steady = is_steady(trials, threshold);
  for (std::size_t i = 0; const auto& ratio : judging_ratios(trials, steady, threshold)) {
    const Trial& trial = trials[i++];
    const int ours = trial.candidate.threads;
    const int theirs = trial.baseline.threads;
    if (ratio && ours != theirs) {
      teams = fmt::format("it took {} thread{}, and its baseline {}", ours, ours == 1 ? "" : "s",
                          theirs);
      const bool larger_team_won =
          ours < theirs ? ratio->low > 1 + threshold : ratio->high < 1 / (1 + threshold);
      if (!trial.distrust.empty() && !larger_team_won) {
        distrust = trial.distrust;
        continue;
      }
    }
    fair.push_back(trial);
  }
  Comparison comparison = judge_by_look(fair, threshold, steady, siblings);
  if (comparison.pending && trials.size() - fair.size() >= kUnfairProcessesToGiveUp)
    comparison = {Verdict::kInconclusive, judge_slowdown(trials, threshold).ratio, distrust};
  for (const std::string& remark :
       {teams, std::string(steady ? "" : "its calls are not steady, so their means judged it")}) {
    if (!remark.empty() && comparison.verdict != Verdict::kSame)
      comparison.note += (comparison.note.empty() ? "" : "; ") + remark;
  }
  return comparison;
}

double typical_value(std::span<const Trial> trials) { return median(trusted_samples(trials)); }

std::optional<double> spread_of(std::span<const Trial> trials) {
  std::vector<double> samples = trusted_samples(trials);
  if (samples.size() < 2) return std::nullopt;
  std::ranges::sort(samples);
  const auto half = std::ssize(samples) / 2;
  return median({samples.end() - half, samples.end()}) -
         median({samples.begin(), samples.begin() + half});
}

}  // namespace opbench::results
