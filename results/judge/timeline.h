#pragma once

#include <optional>

#include "results/history/trend.h"
#include "results/judge/slowdown.h"

// A run that has nothing to be paired with gets its verdicts from the runs up to it.
namespace opbench::results {

// This many runs count. A slowdown that nobody accepts stays red until its start drops out of them.
inline constexpr std::size_t kJudgedRuns = 80;

// A TimelineJudge judges the last run of a timeline. The timeline must outlive it.
class TimelineJudge {
 public:
  explicit TimelineJudge(const Timeline& timeline);

  // `accepted` is the last run in which the case was accepted: its level then is the one to keep.
  Comparison judge(const Track& track, std::optional<std::size_t> accepted = {}) const;

  // Returns the latest shift of whole runs, while it is recent.
  const std::optional<Shift>& shift() const { return shift_; }

 private:
  Comparison judge_steady(const Trend& trend) const;

  const Timeline& timeline_;
  Sensitivity sensitivity_;
  SharedNoise shared_noise_;
  std::optional<Shift> shift_;
};

}  // namespace opbench::results
