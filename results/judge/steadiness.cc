#include "results/judge/steadiness.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <boost/math/statistics/univariate_statistics.hpp>

#include "results/judge/estimate.h"
#include "results/judge/slowdown.h"

namespace opbench::results {
namespace {

namespace statistics = boost::math::statistics;

// Most doubts are noise, and end with the second window.
constexpr double kSecondWindowNs = 2 * kFirstWindowNs;
constexpr int kDoubtsToSettle = 2;
constexpr std::size_t kWindowsToAverage = 3;
constexpr std::size_t kProcessesBeforeCheck = 2;

// These are logarithms of ratios. The looks may differ by more on a change that both see.
constexpr double kLeastTolerance = 0.04;
constexpr double kMostTolerance = 0.1;
// A window without a partner meets the machine at another speed than the samples do.
constexpr double kLoneTolerance = 0.2;
constexpr double kGrossExcess = 0.55;
// Nothing finer can be told from a window in which a team waited for cores.
constexpr double kDisturbedTolerance = 0.5;
// Taking turns distorts a cost that follows the clock, such as a flush on a timer. A ratio beyond
// this needs no turns to stand out from the noise.
constexpr double kPlainChange = 0.35;

std::optional<double> change_of_means(const Trial& trial) {
  if (!trial.candidate.mean || !trial.baseline.mean) return std::nullopt;
  return std::log(*trial.candidate.mean / *trial.baseline.mean);
}

double change_of_samples(const Trial& trial) {
  return std::log(paired_ratio(trial.candidate.values, trial.baseline.values).estimate);
}

bool was_disturbed(const Trial& trial) {
  return trial.was_window_disturbed ||
         (!trial.distrust.empty() && std::max(trial.candidate.threads, trial.baseline.threads) > 1);
}

// Returns whether both looks see a large change the same way, and differ only on its size.
bool sees_one_change(const Trial& trial) {
  const std::optional<double> whole = change_of_means(trial);
  if (!whole || trial.baseline.values.empty()) return false;
  const double sharp = change_of_samples(trial);
  return sharp * *whole > 0 && std::min(std::abs(sharp), std::abs(*whole)) > kMostTolerance / 2 &&
         std::abs(sharp - *whole) < kPlainChange;
}

// Returns how long the windows must be that judge a case which is not steady. Short ones will do
// while they show the same large change as plain runs.
double judging_window(std::span<const Trial> trials) {
  std::vector<double> plain;
  std::vector<double> brief;
  for (const Trial& trial : trials) {
    if (const std::optional<double> change = change_of_means(trial))
      (trial.window_ns < kPlainRunNs ? brief : plain).push_back(*change);
  }
  if (plain.empty() || brief.empty()) return kPlainRunNs;
  const double truth = median(plain);
  const bool agrees =
      std::abs(truth - median(brief)) < std::min(std::abs(truth) / 4, kMostTolerance) &&
      std::ranges::all_of(brief, [&](double change) { return change * truth > 0; });
  return agrees ? kSecondWindowNs : kPlainRunNs;
}

// Returns whether a case is steady by all its samples and all its windows of a plain run's length.
bool is_steady_overall(std::span<const Trial> trials, bool was_doubted) {
  std::vector<double> sharp;
  std::vector<double> whole;
  double least_candidate = HUGE_VAL;
  double least_baseline = HUGE_VAL;
  for (const Trial& trial : trials) {
    if (trial.baseline.values.empty()) continue;
    sharp.push_back(change_of_samples(trial));
    const std::optional<double> change = change_of_means(trial);
    if (!change || trial.window_ns < kPlainRunNs || was_disturbed(trial)) continue;
    whole.push_back(*change);
    least_candidate = std::min(least_candidate, trial.candidate.mean.value());
    least_baseline = std::min(least_baseline, trial.baseline.mean.value());
  }
  if (whole.empty()) return !was_doubted;
  // Noise only adds time, so the fastest windows may show the ratio that the others blur.
  const double mean = statistics::mean(sharp);
  const double gap = std::min(std::abs(mean - median(whole)),
                              std::abs(mean - std::log(least_candidate / least_baseline)));
  // Samples may drift with the window before them, or meet a rare cost in some processes only.
  if (!was_doubted) return gap < kMostTolerance;
  // The doubts were noise if windows scatter more than samples do, and around the same ratio.
  if (whole.size() < kWindowsToAverage) return false;
  const double variance = statistics::sample_variance(whole);
  return statistics::sample_variance(sharp) < variance &&
         gap < std::min(std::sqrt(variance), kLeastTolerance);
}

}  // namespace

double longest_window(std::span<const Trial> trials) {
  return trials.empty() ? 0 : std::ranges::max(trials, {}, &Trial::window_ns).window_ns;
}

bool looks_agree(const Trial& trial, double threshold) {
  if (!trial.candidate.mean) return true;
  const double least = was_disturbed(trial) ? kDisturbedTolerance : 0;
  const std::optional<double> whole = change_of_means(trial);
  const double excess = std::log(*trial.candidate.mean / median(trial.candidate.values));
  if (!whole || trial.baseline.values.empty()) return excess < std::max(least, kLoneTolerance);
  const Interval ratio = paired_ratio(trial.candidate.values, trial.baseline.values);
  // Samples that scatter so widely have met a cost in some turns only, and agree by chance.
  const double widest = std::abs(*whole) > kMostTolerance
                            ? std::min(std::abs(*whole), 2 * kMostTolerance)
                            : kGrossExcess;
  if (least == 0 && ratio.low > 0 && std::log(ratio.high / ratio.low) > widest) return false;
  const double sharp = std::log(ratio.estimate);
  const double bar = std::log1p(threshold);
  // Where one look is mostly warm-up or rare costs, a short window cannot stand for a plain run.
  if (trial.window_ns < kPlainRunNs && std::abs(excess) > kGrossExcess) return false;
  if (std::max(std::abs(sharp), std::abs(*whole)) < bar / 2) return true;
  // A cost that grows shows only faintly in a short window.
  const bool may_hide_loss = *whole > sharp && sharp < bar && trial.window_ns < kPlainRunNs;
  const double tolerance = may_hide_loss
                               ? kLeastTolerance / 2
                               : std::clamp(std::abs(sharp) / 3, kLeastTolerance, kMostTolerance);
  return std::abs(*whole - sharp) < std::max(least, tolerance) ||
         (may_hide_loss && *whole < bar * 2 / 3);
}

// A longer window overrules the agreement of shorter ones, but must outvote their doubts.
bool is_steady(std::span<const Trial> trials, double threshold) {
  double longest = 0;
  int votes = 0;
  for (const Trial& trial : trials) {
    if (!trial.candidate.mean || trial.window_ns < longest) continue;
    if (std::exchange(longest, trial.window_ns) < trial.window_ns) votes = std::min(votes, 0);
    votes += looks_agree(trial, threshold) ? 1 : -1;
    if (votes == -kDoubtsToSettle) break;
  }
  if (longest_window(trials) == kPlainRunNs) return is_steady_overall(trials, votes < 0);
  const auto was_spared = [](const Trial& trial) { return trial.was_window_spared; };
  return votes >= 0 || std::any_of(trials.begin() + 1, trials.end(), was_spared);
}

NextWindow next_window(std::span<const Trial> trials, double threshold) {
  std::vector<double> changes;
  for (const Trial& trial : trials) {
    if (const std::optional<double> change = change_of_means(trial)) changes.push_back(*change);
  }
  const double longest = longest_window(trials);
  if (!is_steady(trials, threshold)) {
    if (longest < kSecondWindowNs) return {kSecondWindowNs, false, sees_one_change(trials.back())};
    return {judging_window(trials), changes.size() > 1 && std::abs(changes[1]) > kPlainChange,
            longest < kPlainRunNs && sees_one_change(trials.back())};
  }
  // A pair that is measured again has lost the benefit of the doubt, so both builds get a window.
  if (changes.empty()) return {std::max(longest, kFirstWindowNs)};
  if (trials.size() == kProcessesBeforeCheck && longest < kPlainRunNs &&
      std::abs(changes.back()) > std::log1p(threshold))
    return {kPlainRunNs, false, true};
  return {};
}

// A mean has no interval of its own, so its bounds reach to the mean of the process before.
std::vector<std::optional<Interval>> judging_ratios(std::span<const Trial> trials, bool is_steady,
                                                    double threshold) {
  const double window_ns = is_steady ? longest_window(trials) : judging_window(trials);
  std::vector<std::optional<Interval>> ratios;
  std::optional<double> before;
  for (const Trial& trial : trials) {
    const bool follows_longest = longest_window(trials.subspan(ratios.size())) < window_ns;
    const std::optional<double> own = change_of_means(trial);
    std::optional<Interval>& ratio = ratios.emplace_back();
    const bool is_paired = !trial.baseline.values.empty();
    // Other windows have cleared a steady case, but this process may still have been an odd one.
    if (is_paired && is_steady && (follows_longest || looks_agree(trial, threshold)))
      ratio = paired_ratio(trial.candidate.values, trial.baseline.values);
    if (is_paired && !is_steady && own && before && trial.window_ns >= window_ns) {
      ratio = {std::exp(*own), std::exp(std::min(*own, *before)),
               std::exp(std::max(*own, *before))};
    }
    if (own) before = own;
  }
  return ratios;
}

double paid_value(std::span<const Trial> trials) {
  const double typical = typical_value(trials);
  const double longest = longest_window(trials);
  std::vector<double> means;
  double tolerance = kDisturbedTolerance;
  for (const Trial& trial : trials) {
    if (!trial.candidate.mean || trial.window_ns < longest) continue;
    means.push_back(*trial.candidate.mean);
    if (!was_disturbed(trial)) tolerance = kLeastTolerance;
  }
  if (means.empty() || std::abs(std::log(median(means) / typical)) < tolerance) return typical;
  return median(means);
}

}  // namespace opbench::results
