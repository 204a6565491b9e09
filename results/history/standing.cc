#include "results/history/standing.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace opbench::results {
namespace {

// A gate looks every night, and so has many more chances to be wrong than one look back has.
constexpr double kGateMargin = 1;
constexpr std::size_t kNewsRuns = 10;
// In deviations: from here on a single run is not like the others.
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

Assessor::Assessor(const Timeline& timeline)
    : timeline_(timeline),
      sensitivity_(gate_for(timeline)),
      weather_(timeline.gauge, timeline.runs.size(), sensitivity_) {
  const std::vector<Level>& levels = weather_.shifts();
  if (levels.size() < 2 || levels.back().size() > kNewsRuns) return;
  shift_ = Shift{timeline.runs[levels.back().begin].run,
                 std::exp(levels.back().value - levels.rbegin()[1].value)};
}

Comparison Assessor::judge_steady(const Course& course) const {
  const std::vector<double>& values = course.calm.values;
  Level usual = course.levels.back();
  --usual.end;
  usual.value = median({values.data() + usual.begin, values.data() + usual.end});
  const double change = std::abs(values.back() - usual.value);
  const double noise = noise_of(std::span(values).first(usual.end));
  const Interval ratio = ratio_of({0, 1, values.back()}, usual,
                                  values.size() < 2 * kLastingRuns ? course.noise : noise);
  if (change > std::max(kUnusual * noise, sensitivity_.least_change))
    return {Verdict::kInconclusive, ratio,
            "unlike the runs before it, but that has not lasted yet"};
  return shift_ ? Comparison{Verdict::kEnvironment, ratio} : Comparison{Verdict::kSame, ratio};
}

Comparison Assessor::judge(const Track& track, std::optional<std::size_t> accepted) const {
  const Course course = course_of(track.times, weather_, sensitivity_);
  const std::vector<std::size_t>& runs = course.calm.runs;
  if (runs.size() < 2 || runs.back() + 1 != track.times.size()) return {.verdict = Verdict::kNew};
  const Level& now = course.levels.back();
  const auto since = [&](const Level& level) {
    return fmt::format("since run {}", timeline_.runs[runs[level.begin]].run);
  };

  // As with a baseline, the level to keep is the best that has lasted.
  const auto first = std::ranges::find_if(course.levels, [&](const Level& level) {
    return &level == &now || runs[level.end] > accepted.value_or(0);
  });
  const auto best = std::ranges::min_element(first, course.levels.end(), {}, &Level::value);
  const double loss = now.value - best->value;
  const bool rose_last = best + 2 == course.levels.end();
  if (loss > sensitivity_.least_change &&
      (rose_last || loss > sensitivity_.strength * standard_error(now, *best, course.noise))) {
    const Interval ratio = ratio_of(now, *best, course.noise);
    const double drop = now.value - course.calm.values.back();
    if (drop > std::max(loss / 2, kUnusual * course.noise))
      return {Verdict::kInconclusive, ratio, "it was slower, and may have been mended"};
    return {Verdict::kSlower, ratio, since(best[1])};
  }
  if (course.levels.size() > 1 && now.size() <= kNewsRuns &&
      now.value < course.levels.rbegin()[1].value)
    return {Verdict::kFaster, ratio_of(now, course.levels.rbegin()[1], course.noise), since(now)};
  return judge_steady(course);
}

}  // namespace opbench::results
