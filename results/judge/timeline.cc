#include "results/judge/timeline.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "results/judge/estimate.h"

namespace opbench::results {
namespace {

// The gate looks every night and so has more chances to be wrong. It asks for this much more.
constexpr double kGateMargin = 1;
constexpr std::size_t kNewsRuns = 10;
// A single run is unusual if it lies more than this many deviations from the others.
constexpr double kUnusual = 4;

Sensitivity gate_for(const Timeline& timeline) {
  Sensitivity sensitivity = sensitivity_for(timeline.cases, timeline.threshold);
  sensitivity.strength += kGateMargin;
  return sensitivity;
}

Interval ratio_of(const Level& now, const Level& then, double noise) {
  const double change = now.value - then.value;
  const double margin = 1.96 * standard_error(now, then, noise);
  return {std::exp(change), std::exp(change - margin), std::exp(change + margin)};
}

}  // namespace

TimelineJudge::TimelineJudge(const Timeline& timeline)
    : timeline_(timeline),
      sensitivity_(gate_for(timeline)),
      shared_noise_(timeline.noise_sample, timeline.runs.size(), sensitivity_) {
  const std::vector<Level>& levels = shared_noise_.shifts();
  if (levels.size() < 2 || levels.back().size() > kNewsRuns) return;
  shift_ = Shift{timeline.runs[levels.back().begin].run,
                 std::exp(levels.back().value - levels.rbegin()[1].value)};
}

Comparison TimelineJudge::judge_steady(const Trend& trend) const {
  const std::vector<double>& values = trend.denoised.values;
  Level usual = trend.levels.back();
  --usual.end;
  usual.value = median({values.data() + usual.begin, values.data() + usual.end});
  const double change = std::abs(values.back() - usual.value);
  const double noise = noise_of(std::span(values).first(usual.end));
  const Interval ratio = ratio_of({0, 1, values.back()}, usual,
                                  values.size() < 2 * kLastingRuns ? trend.noise : noise);
  if (change > std::max(kUnusual * noise, sensitivity_.least_change))
    return {Verdict::kInconclusive, ratio,
            "unlike the runs before it, but that has not lasted yet"};
  return shift_ ? Comparison{Verdict::kEnvironment, ratio} : Comparison{Verdict::kSame, ratio};
}

Comparison TimelineJudge::judge(const Track& track, std::optional<std::size_t> accepted) const {
  const Trend trend = trend_of(track.times, shared_noise_, sensitivity_);
  const std::vector<std::size_t>& runs = trend.denoised.runs;
  if (runs.size() < 2 || runs.back() + 1 != track.times.size()) return {.verdict = Verdict::kNew};
  const Level& now = trend.levels.back();
  const auto since = [&](const Level& level) {
    return fmt::format("since run {}", timeline_.runs[runs[level.begin]].run);
  };

  // As with a baseline, the level to keep is the best that has lasted.
  const auto first = std::ranges::find_if(trend.levels, [&](const Level& level) {
    return &level == &now || runs[level.end] > accepted.value_or(0);
  });
  const auto best = std::ranges::min_element(first, trend.levels.end(), {}, &Level::value);
  const double loss = now.value - best->value;
  const bool rose_last = best + 2 == trend.levels.end();
  if (loss > sensitivity_.least_change &&
      (rose_last || loss > sensitivity_.strength * standard_error(now, *best, trend.noise))) {
    const Interval ratio = ratio_of(now, *best, trend.noise);
    const double drop = now.value - trend.denoised.values.back();
    if (drop > std::max(loss / 2, kUnusual * trend.noise))
      return {Verdict::kInconclusive, ratio, "it was slower, and may have been mended"};
    return {Verdict::kSlower, ratio, since(best[1])};
  }
  if (trend.levels.size() > 1 && now.size() <= kNewsRuns &&
      now.value < trend.levels.rbegin()[1].value)
    return {Verdict::kFaster, ratio_of(now, trend.levels.rbegin()[1], trend.noise), since(now)};
  return judge_steady(trend);
}

}  // namespace opbench::results
