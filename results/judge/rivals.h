#pragma once

#include "results/judge/crossover.h"

// Rivals are kernels of any subjects that are timed in the same rounds, at the same sizes.
namespace opbench::results {

// This is all that was measured of one rival at one size. It has no trials if it did not run.
struct Entrant {
  std::vector<Trial> trials = {};
  std::optional<CallSketch> sketch = {};
};

struct Standing {
  enum class Outputs { kUnseen, kOtherInputs, kAgree, kDiffer };

  double ns = 0;
  int threads = 1;
  std::optional<Interval> ratio = {};  // It is to the time of the first rival, if that one ran.
  bool wins = false;                   // No rival is surely faster. Several may tie.
  // It is compared with the first rival that had the same inputs, or else with the second.
  Outputs outputs = Outputs::kUnseen;
  std::string difference = {};
};

constexpr std::array<std::string_view, 4> names_of(Standing::Outputs /*any*/) {
  return {"unseen", "other inputs", "agree", "differ"};
}

struct RivalRow {
  CurvePoint size;  // Only its size, its work and its doubt count.
  std::vector<std::optional<Standing>> standings = {};
};

// A rivalry holds the cases that differ only in their size.
struct Rivalry {
  std::string name;
  Values rivals;
  std::string dimension = {};       // The sizes are extents of this one, or else elements.
  std::vector<RivalRow> rows = {};  // The smallest comes first.
};

// Trials with the same index must come from the same rounds. A gain within the threshold is a tie.
std::vector<std::optional<Standing>> judge_rivals(const std::vector<Entrant>& entrants,
                                                  double threshold);

}  // namespace opbench::results
