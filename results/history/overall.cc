#include "results/history/overall.h"

#include <cmath>
#include <numeric>

#include "results/judge/estimate.h"

namespace opbench::results {
namespace {

// A case has a logarithm for each run, or NaN where that did not time it.
using LogsByRun = std::vector<float>;

LogsByRun stored_logs(const Track& track) {
  LogsByRun logs;
  for (const float time : track.times) logs.push_back(time > 0 ? std::log(time) : NAN);
  return logs;
}

// A new baseline is a build of the level that the case last had. Where the build is the last run's
// and its verdict is `same`, a ratio is only noise.
LogsByRun paired_logs(const Timeline& timeline, const Track& track) {
  if (track.pairs.empty()) return stored_logs(track);
  LogsByRun logs;
  std::map<std::int32_t, float> baselines;
  float level = 0;
  const std::string* last_build = nullptr;
  for (std::size_t run = 0; run < track.pairs.size(); ++run) {
    const Paired& pair = track.pairs[run];
    const std::string& build = timeline.runs[run].build;
    const bool is_repeat =
        pair.verdict == Verdict::kSame && last_build != nullptr && build == *last_build;
    if (pair.ratio > 0 && !is_repeat)
      level = baselines.try_emplace(pair.baseline, level).first->second + std::log(pair.ratio);
    if (pair.ratio > 0 || pair.verdict == Verdict::kNew)
      last_build = track.times[run] > 0 ? &build : last_build;
    logs.push_back(track.times[run] > 0 ? level : NAN);
  }
  return logs;
}

// Each run moves the whole by as much as the centre of its cases has moved since they last ran.
std::vector<double> follow_cases(const Timeline& timeline, const auto& logs_of_track,
                                 const auto& centre) {
  struct Followed {
    LogsByRun logs;
    double start = NAN;
    double last = 0;  // This counts from the start.
    bool is_current = false;
  };
  std::vector<Followed> cases;
  for (const Track& track : timeline.tracks) {
    if (!is_count(track.params)) cases.push_back({logs_of_track(track)});
  }
  std::vector<double> ratios;
  double level = 0;
  for (std::size_t run = 0; run < timeline.runs.size(); ++run) {
    const auto is_timed = [&](const Followed& c) { return !std::isnan(c.logs[run]); };
    const bool is_narrow = 2 * std::ranges::count_if(cases, is_timed) <
                           std::ranges::count_if(cases, &Followed::is_current);
    std::vector<double> before;
    std::vector<double> after;
    for (Followed& c : cases) {
      c.is_current = is_timed(c) || (is_narrow && c.is_current);
      if (!c.is_current || std::isnan(c.start)) continue;
      before.push_back(c.last);
      after.push_back(c.last = is_timed(c) ? c.logs[run] - c.start : c.last);
    }
    if (!after.empty()) level += centre(after) - centre(before);
    for (Followed& c : cases) {
      if (c.is_current && std::isnan(c.start)) c.start = c.logs[run] - (c.last = level);
    }
    ratios.push_back(std::exp(level));
  }
  return ratios;
}

}  // namespace

std::vector<OverallRatio> overall_trend(const Timeline& timeline) {
  const auto by_pairs = [&](const Track& track) { return paired_logs(timeline, track); };
  const auto means = follow_cases(timeline, by_pairs, [](const std::vector<double>& logs) {
    return std::reduce(logs.begin(), logs.end()) / static_cast<double>(logs.size());
  });
  const auto medians = follow_cases(timeline, stored_logs,
                                    [](const std::vector<double>& logs) { return median(logs); });
  std::vector<OverallRatio> trend;
  for (std::size_t run = 0; run < means.size(); ++run) trend.push_back({means[run], medians[run]});
  return trend;
}

}  // namespace opbench::results
