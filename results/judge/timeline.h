#pragma once

#include <array>
#include <optional>

#include "results/history/trend.h"
#include "results/judge/slowdown.h"

// A run that has nothing to be paired with gets its verdicts from the runs up to it.
namespace opbench::results {

// Steps are looked for among this many runs.
inline constexpr std::size_t kJudgedRuns = 80;
// A slowdown is carried forward from the run this many before, so its start may drop out of those.
inline constexpr std::size_t kStandingRuns = 20;

// An earlier run found this slowdown, of one case or of the whole run.
struct Slowdown {
  std::int64_t run = 0;
  Shift rise;
};

// These are the slowdowns of the runs just before, latest first. They end at a run that found
// none, and need not go further back than kStandingRuns.
using RecentSlowdowns = std::vector<Slowdown>;

// Adds a case's result in an earlier run to its recent slowdowns. Returns false where those end.
bool extend(RecentSlowdowns& recent, std::int64_t run, const CaseResult& result);

// This is what earlier runs have said of a case.
struct Precedent {
  // This is the last run in which the case was accepted: its level then is the one to keep.
  std::optional<std::size_t> accepted = {};
  RecentSlowdowns recent = {};
};

// A TimelineJudge judges the last run of a timeline. The timeline must outlive it.
class TimelineJudge {
 public:
  explicit TimelineJudge(const Timeline& timeline, RecentSlowdowns shifts = {});

  CaseResult judge(const Track& track, const Precedent& precedent = {}) const;

  // Returns the shift of whole runs that bears on a case. One to slower times does until it is
  // undone or the case is accepted, and one to faster times while it is recent.
  std::optional<Shift> shift_of(const Track& track, const Precedent& precedent = {}) const;

 private:
  struct Rise {
    std::int64_t since = 0;
    Interval ratio;
  };

  // These are a case's logarithms less the median case's, and then as they are. No fit can have
  // taken a step out of either.
  using Views = std::array<std::vector<double>, 2>;

  Views views_of(const Track& track) const;
  std::optional<Rise> lasting_rise(const Trend& trend, const Precedent& precedent) const;
  std::optional<Rise> standing_rise(const Trend& trend, const Precedent& precedent) const;
  std::optional<Rise> sudden_rise(const Views& views, const Trend& trend,
                                  const Precedent& precedent) const;
  static Comparison judge_slower(const Trend& trend, const Rise& rise);
  Comparison judge_steady(const std::vector<double>& own, const Trend& trend,
                          const Precedent& precedent) const;
  std::int64_t start_of(const Trend& trend, const Level& level) const;
  // Returns a run's place in the timeline, or 0 if it lies before that.
  std::size_t place_of(std::int64_t run) const;

  const Timeline& timeline_;
  Sensitivity sensitivity_;
  SharedNoise shared_noise_;
  Trend whole_;  // This is the trend of the median case.
  RecentSlowdowns shifts_;
};

}  // namespace opbench::results
