#include "results/judge/regions.h"

#include <cmath>

#include "results/judge/advice.h"
#include "results/judge/decision.h"
#include "results/judge/estimate.h"

namespace opbench::results {
namespace {

// A smaller region counts as this share of its case.
constexpr double kLeastShare = 0.05;
constexpr std::size_t kMostProcesses = 6;
constexpr double kAmpleWorkNs = 50e3;

// These are a region's times in one process, or in all.
struct Effect {
  double calls = 0;
  double auto_ns = 0;
  double other_ns = 0;
  double case_ns = 0;

  // Returns the share of the case's time that the other mode must save.
  double needed_gain(double tolerance) const {
    return std::clamp(calls * auto_ns / case_ns, kLeastShare, 1.0) * (1 - 1 / tolerance);
  }
  double needed_ratio(double tolerance) const { return 1 / (1 - needed_gain(tolerance)); }
  bool loses_alone(double tolerance) const {
    return calls * (auto_ns - other_ns) > needed_gain(tolerance) * case_ns;
  }
};

// The region's own times are sharp, and the case's are the truth. So the case overrules them only
// with its whole interval.
Ruling read(const RegionTrial& trial, double calls, double tolerance) {
  if (!trial.whole.distrust.empty()) return Ruling::kInconclusive;
  const std::vector<double>& times = trial.whole.candidate.values;
  const Effect effect{calls, trial.auto_ns, trial.other_ns, median(times)};
  const Interval ratio = paired_ratio(times, trial.whole.baseline.values);
  const double needed = effect.needed_ratio(tolerance);
  const bool is_wrong = effect.loses_alone(tolerance) ? ratio.high >= needed : ratio.low > needed;
  return is_wrong ? Ruling::kWrong : Ruling::kRight;
}

// On a shared machine, a team gains nothing for a second now and then. So one process cannot clear
// a region that seemed wrong elsewhere, or that stays serial with far more work than a fork takes.
void doubt_first_right(std::vector<Reading>& readings, const Effect& survey, bool is_parallel,
                       double tolerance) {
  const bool is_suspect = survey.loses_alone(tolerance) ||
                          (!is_parallel && survey.auto_ns > kAmpleWorkNs) ||
                          std::ranges::count(readings, Ruling::kWrong, &Reading::ruling) > 0;
  const auto first = std::ranges::find(readings, Ruling::kRight, &Reading::ruling);
  if (is_suspect && first != readings.end()) readings.erase(first);
}

// Where the case is noisy, the region's own times know its gain better. They miss what it does to
// the rest of the case, which is seldom over half its time. Each counts by its precision.
Interval sharpened(Interval ratio, const Effect& effect) {
  const auto gain_of = [](double value) { return 1 - 1 / value; };
  const double whole_variance = std::pow((gain_of(ratio.high) - gain_of(ratio.low)) / 4, 2);
  const double own_variance = std::pow(effect.calls * effect.auto_ns / effect.case_ns / 2, 2);
  const double own_gain = effect.calls * (effect.auto_ns - effect.other_ns) / effect.case_ns;
  const double gain = std::lerp(gain_of(ratio.estimate), own_gain,
                                whole_variance / (whole_variance + own_variance));
  ratio.estimate = 1 / (1 - std::clamp(gain, gain_of(ratio.low), gain_of(ratio.high)));
  return ratio;
}

// Gives the region the times of all its trusted processes together, or of all if none is.
Effect pool(std::span<const RegionTrial> trials, Region& region) {
  const auto is_trusted = [](const RegionTrial& trial) { return trial.whole.distrust.empty(); };
  const bool has_trusted = std::ranges::any_of(trials, is_trusted);
  std::vector<double> as_is;
  std::vector<double> forced;
  std::vector<double> own_auto;
  std::vector<double> own_other;
  for (const RegionTrial& trial : trials) {
    if (has_trusted && !is_trusted(trial)) continue;
    std::ranges::copy(trial.whole.candidate.values, std::back_inserter(as_is));
    std::ranges::copy(trial.whole.baseline.values, std::back_inserter(forced));
    own_auto.push_back(trial.auto_ns);
    own_other.push_back(trial.other_ns);
  }
  const Effect effect{region.calls, median(own_auto), median(own_other), median(as_is)};
  region.auto_ns = effect.auto_ns;
  (region.is_parallel() ? region.never_ns : region.always_ns) = effect.other_ns;
  if (region.is_parallel()) region.always_ns = effect.auto_ns;
  if (as_is.size() < kMinPairs) return effect;
  region.ratio = sharpened(paired_ratio(as_is, forced), effect);
  region.lost_ns = std::max(effect.case_ns * (1 - 1 / region.ratio->estimate), 0.0);
  return effect;
}

// Processes that agree may each rest on the region's own times, so together they must show the
// gain.
void confirm(Tally& found, const Region& region, double needed, std::size_t processes) {
  const Interval ratio = region.ratio.value_or(Interval{1, 0, HUGE_VAL});
  if (found.verdict != Ruling::kWrong || (ratio.estimate > needed && ratio.low > 1)) return;
  found = ratio.high < needed
              ? Tally{Ruling::kRight}
              : Tally{Ruling::kInconclusive,
                      "it loses by itself, but the case is too noisy to confirm that", 0,
                      processes < kMostProcesses};
}

}  // namespace

RegionVerdict judge_region(const RegionRecord& record, double tolerance) {
  Region region = record.region;
  Effect effect{region.calls, region.auto_ns, region.other_ns().value(), record.case_ns};
  Tally found{Ruling::kRight};
  if (record.trials.empty() && (record.was_wrong || effect.loses_alone(std::sqrt(tolerance))))
    found = tally({}, record.was_wrong);
  if (!record.trials.empty()) {
    std::vector<Reading> readings;
    for (const RegionTrial& trial : record.trials) {
      const auto ruling_at = [&](double limit) { return read(trial, region.calls, limit); };
      readings.push_back(
          {with_hysteresis(ruling_at, tolerance, record.was_wrong), trial.whole.distrust});
    }
    doubt_first_right(readings, effect, region.is_parallel(), tolerance);
    found = tally(readings, record.was_wrong);
    effect = pool(record.trials, region);
    confirm(found, region, effect.needed_ratio(tolerance), record.trials.size());
  }
  region.verdict = found.verdict;
  region.note = found.note;
  if (region.verdict == Ruling::kRight && record.calls.is_mixed &&
      region.calls * effect.auto_ns > effect.needed_gain(tolerance) * effect.case_ns) {
    region.verdict = Ruling::kNotAudited;
    region.note =
        "its small and large calls come in no fixed order, so they cannot be forced apart";
  } else if (region.verdict == Ruling::kRight && effect.auto_ns > tolerance * effect.other_ns) {
    region.note = "it loses by itself, but the case would gain too little";
  } else if (region.verdict == Ruling::kRight && !region.is_parallel() && region.never_ns &&
             Effect{region.calls, region.auto_ns, *region.never_ns, effect.case_ns}.loses_alone(
                 tolerance)) {
    region.note = "a plain loop would spare it its team of one";
  }
  if (region.verdict == Ruling::kRight) region.lost_ns = 0;
  if (region.is_wrong()) region.advice = advise(region, record);
  return {region, found.pending};
}

}  // namespace opbench::results
