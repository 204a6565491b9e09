#pragma once

#include <optional>
#include <span>

#include "results/history/steps.h"

namespace opbench::results {

// A jump is a rise so large that it counts before it has lasted like a level.
struct JumpRule {
  double least_rise = 0;  // It is the logarithm of a ratio.
  double deviations = 0;  // It must also be this many times the noise.
  std::size_t runs = 1;   // So many runs in a row must show it, and so many end it.
  // After so many runs, no noise but its spikes excuses a series for taking twice the time.
  std::size_t known_after = 0;
};

// A jump is looked for among this many of the latest runs.
inline constexpr std::size_t kJumpRuns = 25;

struct Jump {
  Level before;
  Level after;  // It reaches to the end of the series.
};

// Returns the earliest jump that still holds, and begins at `from` or later. It must rise clear of
// the spikes of the level that it starts from.
std::optional<Jump> find_jump(std::span<const double> logs, std::span<const Level> levels,
                              const JumpRule& rule, std::size_t from = 0);

// Returns the earliest leap that begins at `from` or later. A leap is a jump that needs no second
// run and hardly any history, since all of its runs lie far above every spike before it.
std::optional<Jump> find_leap(std::span<const double> logs, std::span<const Level> levels,
                              double least_rise, std::size_t from);

}  // namespace opbench::results
