#include "results/judge/timeline.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include "results/history/jumps.h"

namespace opbench::results {
namespace {

// The gate looks every night and so has more chances to be wrong. It asks for this much more.
constexpr double kGateMargin = 1.25;
constexpr std::size_t kNewsRuns = 10;
// A case that takes 1.73 times as long for two runs is slower.
constexpr JumpRule kCaseJump{.least_rise = 0.55, .deviations = 3, .runs = 2, .known_after = 10};
// A leap from a history too short for a jump is a slowdown after so many runs.
constexpr std::size_t kLastingLeap = 5;
constexpr std::string_view kSince = "since run ";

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

Interval ratio_of(const Jump& leap, std::span<const double> logs) {
  return ratio_of(leap.after, leap.before, noise_of(logs.first(leap.after.begin)));
}

// Returns how many of a series' values lie in the runs before this one.
std::size_t count_before(const Trend& trend, std::size_t run) {
  const std::vector<std::size_t>& runs = trend.denoised.runs;
  return static_cast<std::size_t>(std::ranges::lower_bound(runs, run) - runs.begin());
}

// Returns the index of a series' first value after its last acceptance.
std::size_t first_unaccepted(const Trend& trend, const Precedent& precedent) {
  return precedent.accepted ? count_before(trend, *precedent.accepted + 1) : 0;
}

std::optional<Jump> leap_in(std::span<const double> logs, const Trend& trend,
                            const Precedent& precedent) {
  return find_leap(logs, trend.levels, kCaseJump.least_rise, first_unaccepted(trend, precedent));
}

// Returns where the latest level begins. A leap that was accepted begins one before it has lasted.
std::size_t usual_from(std::span<const double> logs, const Trend& trend,
                       const Precedent& precedent) {
  const std::size_t begin = trend.levels.back().begin;
  const std::size_t after = first_unaccepted(trend, precedent);
  if (after <= begin + 1 || after >= logs.size()) return begin;
  const double rise =
      std::min(logs[after - 1], logs.back()) - level_of(logs, begin, after - 1).value;
  return rise > kCaseJump.least_rise ? after - 1 : begin;
}

}  // namespace

bool extend(RecentSlowdowns& recent, std::int64_t run, const CaseResult& result) {
  if (!result.value || result.verdict == Verdict::kInconclusive) return true;
  if (result.verdict != Verdict::kSlower) return false;
  if (result.ratio && result.since != 0)
    recent.push_back({run, {result.since, result.ratio->estimate}});
  return recent.size() < kStandingRuns;
}

TimelineJudge::TimelineJudge(const Timeline& timeline, RecentSlowdowns shifts)
    : timeline_(timeline),
      sensitivity_(gate_for(timeline)),
      shared_noise_(timeline.noise_sample, timeline.runs.size(), sensitivity_),
      whole_{{}, shared_noise_.shifts()},
      shifts_(std::move(shifts)) {
  for (std::size_t run = 0; run < timeline.runs.size(); ++run) {
    whole_.denoised.runs.push_back(run);
    whole_.denoised.values.push_back(shared_noise_.median_at(run));
  }
  whole_.noise = noise_of(whole_.denoised.values);
}

std::int64_t TimelineJudge::start_of(const Trend& trend, const Level& level) const {
  return timeline_.runs[trend.denoised.runs[level.begin]].run;
}

std::size_t TimelineJudge::place_of(std::int64_t run) const {
  const auto found = std::ranges::find(timeline_.runs, run, &Moment::run);
  return found == timeline_.runs.end() ? 0
                                       : static_cast<std::size_t>(found - timeline_.runs.begin());
}

TimelineJudge::Views TimelineJudge::views_of(const Track& track) const {
  const auto [runs, raw] = logs_of(track.times);
  std::vector<double> own = raw;
  for (std::size_t i = 0; i < own.size(); ++i) own[i] -= shared_noise_.median_at(runs[i]);
  return {std::move(own), raw};
}

// As with a baseline, the level to keep is the best that has lasted since the last acceptance.
std::optional<TimelineJudge::Rise> TimelineJudge::lasting_rise(const Trend& trend,
                                                               const Precedent& precedent) const {
  const Level& now = trend.levels.back();
  const auto first = std::ranges::find_if(trend.levels, [&](const Level& level) {
    return &level == &now || trend.denoised.runs[level.end] > precedent.accepted.value_or(0);
  });
  const auto best = std::ranges::min_element(first, trend.levels.end(), {}, &Level::value);
  const double loss = now.value - best->value;
  const bool rose_last = best + 2 == trend.levels.end();
  const std::optional<Rise> standing = standing_rise(trend, precedent);
  if (loss <= sensitivity_.least_change ||
      (!rose_last && loss <= sensitivity_.strength * standard_error(now, *best, trend.noise)))
    return standing;
  // A later step must not stand in for a slowdown whose start is out of sight.
  if (standing && place_of(standing->since) < kLastingRuns) return standing;
  return Rise{start_of(trend, best[1]), ratio_of(now, *best, trend.noise)};
}

// A slowdown that an earlier run found stands until it is fixed, whether or not its step still
// shows. Its ratio is the one that was found then, times the change since.
std::optional<TimelineJudge::Rise> TimelineJudge::standing_rise(const Trend& trend,
                                                                const Precedent& precedent) const {
  const auto earliest =
      std::find_if(precedent.recent.rbegin(), precedent.recent.rend(), [&](const Slowdown& one) {
        return !precedent.accepted || place_of(one.rise.run) > *precedent.accepted;
      });
  if (earliest == precedent.recent.rend()) return std::nullopt;
  const auto& [since, ratio] = earliest->rise;
  const std::vector<double>& logs = trend.denoised.values;
  const std::size_t start = count_before(trend, place_of(since));
  const std::size_t end = count_before(trend, place_of(earliest->run) + 1);
  if (start >= end) return std::nullopt;
  const auto latest = [&](std::size_t from, std::size_t to) {
    return level_of(logs, std::max(from, to - std::min(to, kNewsRuns)), to);
  };
  Level kept = latest(start, end);
  kept.value -= std::log(ratio);
  const Level& last = trend.levels.back();
  const Level now = latest(std::max(start, last.begin), logs.size());
  // What is left of a young slowdown, or after a step, must be more than noise.
  const bool is_settled = precedent.recent.size() >= kStandingRuns && last.begin < end;
  const double margin =
      std::min(kUnusual * standard_error(now, kept, trend.noise), std::log(ratio) / 2);
  if (now.value - kept.value <= std::max(sensitivity_.least_change, is_settled ? 0 : margin))
    return std::nullopt;
  return Rise{since, ratio_of(now, kept, trend.noise)};
}

// A jump may show best in a case's times, or in those less the median case's. It must show in both,
// since a case that follows the machine, or misses out on a faster one, has not got slower.
std::optional<TimelineJudge::Rise> TimelineJudge::sudden_rise(const Views& views,
                                                              const Trend& trend,
                                                              const Precedent& precedent) const {
  constexpr double kLeastShare = 1.0 / 3;
  const std::size_t from = first_unaccepted(trend, precedent);
  for (std::size_t k = 0; k < views.size(); ++k) {
    const auto jump = find_jump(views[k], trend.levels, kCaseJump, from);
    if (!jump) continue;
    const auto& [before, after] = *jump;
    // A leap that was accepted in its first run must not count as a jump from its second.
    if (after.begin == from && after.value - views[k][from - 1] < kCaseJump.least_rise) continue;
    const double other_rise = level_of(views[1 - k], after.begin, after.end).value -
                              level_of(views[1 - k], before.begin, before.end).value;
    const double rise = after.value - before.value;
    // Where the whole run leapt, a case's noise must not pass for a share of its own.
    const bool is_shift = k == 1 && rise - other_rise > std::numbers::ln2;
    if (other_rise > kLeastShare * rise && !is_shift)
      return Rise{start_of(trend, after), ratio_of(after, before, noise_of(views[k]))};
  }
  return std::nullopt;
}

std::optional<Shift> TimelineJudge::shift_of(const Track& track, const Precedent& precedent) const {
  // A case that came later starts from the level that it found.
  const auto first = static_cast<std::size_t>(
      std::ranges::find_if(track.times, [](float ns) { return ns > 0; }) - track.times.begin());
  Precedent whole{precedent.accepted, shifts_};
  if (first > precedent.accepted.value_or(0)) whole.accepted = first;
  if (const auto rise = lasting_rise(whole_, whole))
    return Shift{rise->since, rise->ratio.estimate};
  const Level& now = whole_.levels.back();
  if (whole_.levels.size() < 2 || now.size() > kNewsRuns) return std::nullopt;
  const double change = now.value - whole_.levels.rbegin()[1].value;
  if (change > 0) return std::nullopt;
  return Shift{start_of(whole_, now), std::exp(change)};
}

Comparison TimelineJudge::judge_slower(const Trend& trend, const Rise& rise) {
  const double drop = trend.levels.back().value - trend.denoised.values.back();
  if (drop > std::max(std::log(rise.ratio.estimate) / 2, kUnusual * trend.noise))
    return {Verdict::kInconclusive, rise.ratio, "it was slower, and may have been fixed"};
  return {Verdict::kSlower, rise.ratio, fmt::format("{}{}", kSince, rise.since)};
}

Comparison TimelineJudge::judge_steady(const std::vector<double>& own, const Trend& trend,
                                       const Precedent& precedent) const {
  const std::vector<double>& values = trend.denoised.values;
  const Level& now = trend.levels.back();
  if (trend.levels.size() > 1 && now.size() <= kNewsRuns &&
      now.value < trend.levels.rbegin()[1].value) {
    return {Verdict::kFaster, ratio_of(now, trend.levels.rbegin()[1], trend.noise),
            fmt::format("{}{}", kSince, start_of(trend, now))};
  }
  const Level usual = level_of(values, usual_from(own, trend, precedent), now.end - 1);
  const double noise = noise_of(std::span(values).first(usual.end));
  const bool is_noise_known = usual.size() >= 2 * kLastingRuns;
  const Interval ratio =
      ratio_of({0, 1, values.back()}, usual, is_noise_known ? noise : trend.noise);
  // A run that is unusually fast leaves no doubt that matters to a gate.
  const double rise = values.back() - usual.value;
  // The first few runs may all have been lucky.
  const double doubt =
      is_noise_known ? 0 : kCaseJump.least_rise / static_cast<double>(usual.size());
  if (rise > std::max(kUnusual * noise, sensitivity_.least_change) + doubt ||
      own.back() - level_of(own, usual.begin, usual.end).value > kCaseJump.least_rise)
    return {Verdict::kInconclusive, ratio,
            "unlike the runs before it, but that has not lasted yet"};
  return {Verdict::kSame, ratio};
}

CaseResult TimelineJudge::judge(const Track& track, const Precedent& precedent) const {
  const Trend trend = trend_of(track.times, shared_noise_, sensitivity_);
  const std::vector<std::size_t>& runs = trend.denoised.runs;
  if (runs.size() < 2 || runs.back() + 1 != track.times.size())
    return {track.name, {}, Verdict::kNew};
  const Views views = views_of(track);
  std::optional<Rise> rise = lasting_rise(trend, precedent);
  if (!rise) rise = sudden_rise(views, trend, precedent);
  const auto leap = rise ? std::nullopt : leap_in(views[1], trend, precedent);
  if (leap && leap->after.size() >= kLastingLeap && leap_in(views[0], trend, precedent))
    rise = {start_of(trend, leap->after), ratio_of(*leap, views[1])};
  const Comparison found =
      rise ? judge_slower(trend, *rise) : judge_steady(views[0], trend, precedent);
  CaseResult result{track.name, {}, found.verdict, Evidence::kHistory, found.note};
  result.ratio = found.ratio;
  if (rise && found.verdict == Verdict::kSlower) result.since = rise->since;
  const std::optional<Shift> shift = rise ? std::nullopt : shift_of(track, precedent);
  if (shift && shift->ratio > 1) {
    result.verdict = Verdict::kEnvironment;
    result.gap = Gap::kShift;
    result.note = "the whole run is slower, which a machine or a compiler flag may cause";
  } else if (leap && !rise) {
    result.verdict = Verdict::kInconclusive;
    result.ratio = ratio_of(*leap, views[1]);
    result.gap = Gap::kLeap;
    result.note = "it leapt far above all its earlier times, and that has not lasted yet";
  } else if (shift && result.verdict == Verdict::kSame) {
    result.verdict = Verdict::kEnvironment;
  }
  return result;
}

}  // namespace opbench::results
