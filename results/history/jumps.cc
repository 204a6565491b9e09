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

// One spike may be an accident, so this is the second highest.
double spike_of(std::span<const double> logs) {
  std::vector<double> values(logs.begin(), logs.end());
  return select_nth(values, values.size() - 2);
}

bool has_ended(std::span<const double> logs, double midway, std::size_t runs) {
  return std::search_n(logs.begin(), logs.end(), runs, midway, std::less()) != logs.end();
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
    const std::size_t start =
        std::ranges::find_if(levels, [&](const Level& level) { return level.end >= begin; })->begin;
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

}  // namespace opbench::results
