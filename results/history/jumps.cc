#include "results/history/jumps.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "results/judge/estimate.h"

namespace opbench::results {
namespace {

// A jump must be this many times as high as the spikes before it.
constexpr double kOverSpikes = 1.25;

// A leap must clear the highest spike by this many more of its height.
constexpr double kLeapSpikes = 3;
// A few runs may all have been lucky. So a leap must also clear this much, over the number of runs.
constexpr double kDoubt = 4;
// Nine times the highest spike is a leap in any series.
constexpr double kSureLeap = 2.2;

// One spike may be an accident, so this is the second highest.
double spike_of(std::span<const double> logs) {
  std::vector<double> values(logs.begin(), logs.end());
  return select_nth(values, values.size() - 2);
}

bool has_ended(std::span<const double> logs, double midway, std::size_t runs) {
  return std::search_n(logs.begin(), logs.end(), runs, midway, std::less()) != logs.end();
}

// Returns where the level begins that holds the run before this one.
std::size_t start_before(std::span<const Level> levels, std::size_t run) {
  return std::ranges::find_if(levels, [&](const Level& level) { return level.end >= run; })->begin;
}

// Returns how far any of these runs lies above its level. The levels may reach further than they.
double highest_spike(std::span<const double> logs, std::span<const Level> levels) {
  double spike = 0;
  for (const Level& level : levels) {
    if (level.begin >= logs.size()) break;
    const Level part = level_of(logs, level.begin, std::min(level.end, logs.size()));
    spike = std::max(spike, std::ranges::max(logs.subspan(part.begin, part.size())) - part.value);
  }
  return spike;
}

}  // namespace

std::optional<Jump> find_jump(std::span<const double> logs, std::span<const Level> levels,
                              const JumpRule& rule, std::size_t from) {
  if (logs.empty()) return std::nullopt;
  const double lowest = std::ranges::min(logs);
  for (std::size_t begin = std::max(from, logs.size() - std::min(logs.size(), kJumpRuns));
       begin + rule.runs <= logs.size(); ++begin) {
    const double height = std::ranges::min(logs.subspan(begin, rule.runs));
    if (begin == 0 || height - lowest < rule.least_rise) continue;
    const std::size_t start = start_before(levels, begin);
    if (begin < start + kLastingRuns) continue;
    const auto earlier = logs.subspan(start, begin - start);
    const auto later = logs.subspan(begin);
    const Jump jump{level_of(logs, start, begin), level_of(logs, begin, logs.size())};
    const double usual = jump.before.value;
    const double excused = earlier.size() < rule.known_after ? HUGE_VAL : std::numbers::ln2;
    const double bar =
        std::max({rule.least_rise, std::min(rule.deviations * noise_of(earlier), excused),
                  kOverSpikes * (spike_of(earlier) - usual)});
    if (height - usual > bar && !has_ended(later, (height + usual) / 2, rule.runs)) return jump;
  }
  return std::nullopt;
}

std::optional<Jump> find_leap(std::span<const double> logs, std::span<const Level> levels,
                              double least_rise, std::size_t from) {
  std::optional<Jump> leap;
  double height = HUGE_VAL;
  const std::size_t first = logs.size() - std::min(logs.size(), kJumpRuns);
  for (std::size_t begin = logs.size(); begin-- > std::max({from, first, std::size_t{1}});) {
    height = std::min(height, logs[begin]);
    if (height - logs[begin - 1] < least_rise / 2) continue;
    const Jump jump{level_of(logs, start_before(levels, begin), begin),
                    level_of(logs, begin, logs.size())};
    const double spike = highest_spike(logs.first(begin), levels);
    const double doubt = kDoubt / static_cast<double>(begin + jump.after.size() - 1);
    const double clearance = std::min(kLeapSpikes * spike + doubt, kSureLeap);
    if (height - jump.before.value > std::max(least_rise, spike + clearance)) leap = jump;
  }
  return leap;
}

}  // namespace opbench::results
