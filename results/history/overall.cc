#include "results/history/overall.h"

#include <cmath>
#include <numeric>

#include "results/judge/estimate.h"

namespace opbench::results {
namespace {

// `centre` takes the logarithms of a run's cases, each over its own start.
std::vector<double> follow_cases(const Timeline& timeline, const auto& centre) {
  std::vector<std::optional<double>> starts(timeline.tracks.size());
  std::vector<double> ratios;
  double level = 0;
  for (std::size_t run = 0; run < timeline.runs.size(); ++run) {
    std::vector<double> moves;
    std::vector<std::pair<std::size_t, double>> joining;
    for (std::size_t k = 0; k < starts.size(); ++k) {
      const Track& track = timeline.tracks[k];
      if (track.times[run] == 0 || is_count(track.params)) continue;
      const double log = std::log(track.times[run]);
      if (const std::optional<double>& start = starts[k]) {
        moves.push_back(log - *start);
      } else {
        joining.emplace_back(k, log);
      }
    }
    if (!moves.empty()) level = centre(moves);
    for (const auto& [k, log] : joining) starts[k] = log - level;
    ratios.push_back(std::exp(level));
  }
  return ratios;
}

}  // namespace

std::vector<OverallRatio> overall_trend(const Timeline& timeline) {
  const auto means = follow_cases(timeline, [](const std::vector<double>& logs) {
    return std::reduce(logs.begin(), logs.end()) / static_cast<double>(logs.size());
  });
  const auto medians =
      follow_cases(timeline, [](const std::vector<double>& logs) { return median(logs); });
  std::vector<OverallRatio> trend;
  for (std::size_t run = 0; run < means.size(); ++run) trend.push_back({means[run], medians[run]});
  return trend;
}

}  // namespace opbench::results
