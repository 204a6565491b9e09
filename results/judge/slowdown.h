#pragma once

#include <optional>
#include <span>
#include <string>

#include "results/trial.h"
#include "results/verdict.h"

namespace opbench::results {

// Returns true if more rounds in this process would not change what it says about a ratio.
bool is_clear(const Interval& ratio, double threshold);

struct Comparison {
  Verdict verdict = Verdict::kInconclusive;
  std::optional<Interval> ratio = {};
  std::string note = {};
  bool pending = false;  // Another fresh process is needed. Until then the verdict is inconclusive.
};

// Siblings are the other shapes and modes of a case's kernel. This says what has been confirmed of
// any of them.
struct Siblings {
  bool are_slower = false;
  bool are_faster = false;

  bool operator==(const Siblings&) const = default;
};

// Judges a case on its paired trials, oldest first, by the look that its steadiness calls for. One
// process with little noise settles `same`. A change needs 7 to 32 processes, a t-test across them
// that rules out chance, and their joint interval beyond the threshold. Where a sibling has passed
// that test, a few processes will do that all see the same kind of change.
Comparison judge_slowdown(std::span<const Trial> trials, double threshold, Siblings siblings = {});

// Does the same for builds that may use different numbers of threads. Untrusted cores slow only the
// larger team, so a process on them counts only if that team won all the same.
Comparison judge_across_teams(std::span<const Trial> trials, double threshold,
                              Siblings siblings = {});

// Returns the median sample, which is for one call. Only trusted trials count, if there are any.
double typical_value(std::span<const Trial> trials);
// Returns the distance between the quartiles of those samples. One sample has none.
std::optional<double> spread_of(std::span<const Trial> trials);

}  // namespace opbench::results
