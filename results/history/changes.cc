#include "results/history/changes.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "results/history/trend.h"
#include "results/judge/estimate.h"

namespace opbench::results {
namespace {

constexpr std::size_t kRecentRuns = 10;
// A step in noisy times may lie up to this many runs from where a pair found it.
constexpr std::size_t kNearRuns = 5;

// A slowdown is reported every night that it lasts; it is a change only where it begins and ends.
std::vector<Change> confirmed_changes(const Track& track) {
  std::vector<Change> changes;
  std::optional<std::size_t> before;
  for (std::size_t run = 0; run < track.pairs.size(); ++run) {
    const Paired& now = track.pairs[run];
    if (track.times[run] == 0 || (now.ratio == 0 && now.verdict != Verdict::kNew)) continue;
    if (before && now.ratio > 0) {
      const Paired& last = track.pairs[*before];
      const bool was_slower = last.verdict == Verdict::kSlower && last.baseline == now.baseline;
      if (now.verdict == Verdict::kFaster || was_slower != (now.verdict == Verdict::kSlower))
        changes.push_back({*before, run, now.ratio / (was_slower ? last.ratio : 1), Cause::kCode,
                           Evidence::kPaired});
    }
    before = run;
  }
  return changes;
}

// Returns the median logarithm of the paired ratios in the runs [begin, end), if there are any.
std::optional<double> paired_level(const Track& track, std::size_t begin, std::size_t end) {
  std::vector<double> logs;
  for (std::size_t run = begin; run < std::min(end, track.pairs.size()); ++run) {
    if (track.pairs[run].ratio > 0) logs.push_back(std::log(track.pairs[run].ratio));
  }
  return logs.empty() ? std::nullopt : std::optional(median(logs));
}

// Returns where a step began. A level is found only if it has a few runs, so one that has no more
// may have taken in a run of its neighbour.
std::size_t onset_of(const Level& before, const Level& after, const auto& value_at) {
  const auto is_after = [&](std::size_t i) {
    return std::abs(value_at(i) - after.value) < std::abs(value_at(i) - before.value);
  };
  if (before.size() == kLastingRuns && is_after(before.end - 1)) return before.end - 1;
  return after.size() == kLastingRuns && !is_after(after.begin) ? after.begin + 1 : after.begin;
}

bool is_same_code(const Moment& a, const Moment& b) {
  return a.build.empty() ? !a.commit.empty() && a.commit == b.commit : a.build == b.build;
}

// Returns whether opbench changed its way of timing where a step lies. Only a pair can then tell
// what the code did.
bool spans_two_timings(const Timeline& timeline, std::size_t before, std::size_t first) {
  const Moment& earlier = timeline.runs[before - std::min(before, kLastingRuns - 1)];
  const Moment& later = timeline.runs[std::min(first + kLastingRuns, timeline.runs.size()) - 1];
  return earlier.timing != later.timing && !earlier.build.empty();
}

}  // namespace

ChangeFinder::ChangeFinder(const Timeline& timeline)
    : timeline_(timeline),
      sensitivity_(sensitivity_for(timeline.cases, timeline.threshold)),
      shared_noise_(timeline.noise_sample, timeline.runs.size(), sensitivity_) {
  const std::vector<Level>& levels = shared_noise_.shifts();
  for (std::size_t i = 1; i < levels.size(); ++i) {
    const std::size_t first = onset_of(
        levels[i - 1], levels[i], [&](std::size_t run) { return shared_noise_.median_at(run); });
    if (spans_two_timings(timeline, first - 1, first)) continue;
    const Moment& run = timeline.runs[first];
    const bool is_environment =
        is_same_code(timeline.runs[first - 1], run) || run.mostly == Verdict::kSame;
    const bool is_code =
        run.mostly == (levels[i].value > levels[i - 1].value ? Verdict::kSlower : Verdict::kFaster);
    shifts_.push_back({first - 1, first, std::exp(levels[i].value - levels[i - 1].value),
                       is_code          ? Cause::kCode
                       : is_environment ? Cause::kEnvironment
                                        : Cause::kUnknown});
  }
}

Cause ChangeFinder::cause_of(const Track& track, const Change& change) const {
  const Moment& before = timeline_.runs[change.before];
  const Moment& after = timeline_.runs[change.first];
  const auto from =
      paired_level(track, change.first - std::min(change.first, kNearRuns), change.first);
  const auto to = paired_level(track, change.first, change.first + kNearRuns);
  if (from && to)
    return (*to - *from) / std::log(change.ratio) > 0.5 ? Cause::kCode : Cause::kEnvironment;
  if (is_same_code(before, after)) return Cause::kEnvironment;
  // The code changed, and the other cases did not move with this one.
  const bool has_versions =
      !after.build.empty() || (!before.commit.empty() && !after.commit.empty());
  return has_versions ? Cause::kCode : Cause::kUnknown;
}

CaseChanges ChangeFinder::changes_of(const Track& track) const {
  CaseChanges found{.changes = confirmed_changes(track)};
  const auto confirmed = std::ssize(found.changes);
  // A count has no noise to search in, so only pairs say where it changed.
  const Trend trend =
      is_count(track.params) ? Trend() : trend_of(track.times, shared_noise_, sensitivity_);
  for (std::size_t i = 1; i < trend.levels.size(); ++i) {
    const Level& level = trend.levels[i];
    const std::size_t onset = onset_of(trend.levels[i - 1], level,
                                       [&](std::size_t k) { return trend.denoised.values[k]; });
    Change step{trend.denoised.runs[onset - 1], trend.denoised.runs[onset],
                std::exp(level.value - trend.levels[i - 1].value)};
    const auto accounts_for_it = [&](const Change& known) {
      return known.first + kNearRuns >= step.first && step.first + kNearRuns >= known.first &&
             (known.ratio > 1) == (step.ratio > 1);
    };
    if (std::any_of(found.changes.begin(), found.changes.begin() + confirmed, accounts_for_it) ||
        spans_two_timings(timeline_, step.before, step.first))
      continue;
    step.cause = cause_of(track, step);
    found.changes.push_back(step);
  }
  std::ranges::stable_sort(found.changes, {}, &Change::first);

  const std::size_t since = found.changes.empty() ? 0 : found.changes.back().first;
  std::vector<double> recent;
  for (std::size_t run = track.times.size(); run-- > since && recent.size() < kRecentRuns;) {
    if (track.times[run] > 0) recent.push_back(track.times[run]);
    const bool begins_timing = run > 0 &&
                               timeline_.runs[run - 1].timing != timeline_.runs[run].timing &&
                               !timeline_.runs[run].build.empty();
    if (!recent.empty() && (begins_timing || std::ranges::count(shifts_, run, &Change::first) > 0))
      break;
  }
  if (!recent.empty()) found.level_ns = median(recent);
  return found;
}

}  // namespace opbench::results
