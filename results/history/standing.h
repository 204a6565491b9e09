#pragma once

#include <optional>

#include "results/history/course.h"
#include "results/judge/slowdown.h"

// The verdicts of a run that has nothing to be paired with, from the runs up to it.
namespace opbench::results {

// So many runs count. A slowdown that nobody accepts stays red until its start has left them.
inline constexpr std::size_t kJudgedRuns = 80;

// Judges the last run of a timeline, which must outlive it.
class Assessor {
 public:
  explicit Assessor(const Timeline& timeline);

  // `accepted` is the last run in which the case was accepted: its level then is the one to keep.
  Comparison judge(const Track& track, std::optional<std::size_t> accepted = {}) const;

  // The latest shift of whole runs, while it is news.
  const std::optional<Shift>& shift() const { return shift_; }

 private:
  Comparison judge_steady(const Course& course) const;

  const Timeline& timeline_;
  Sensitivity sensitivity_;
  Weather weather_;
  std::optional<Shift> shift_;
};

}  // namespace opbench::results
