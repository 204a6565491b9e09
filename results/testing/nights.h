#pragma once

#include <cmath>
#include <random>

#include "results/judge/timeline.h"

namespace opbench::results {

// Returns seeded times of about 1000 ns. Each case has noise of its own, and responds to the shared
// noise by its own amount.
inline Timeline example_timeline(std::size_t cases, std::size_t runs, double own, double shared = 0,
                                 unsigned seed = 1) {
  std::mt19937 random(seed);
  std::normal_distribution<double> normal;
  Timeline timeline{"lib", "machine"};
  timeline.cases = cases;
  for (std::size_t c = 0; c < cases; ++c) timeline.tracks.push_back({"case" + std::to_string(c)});
  for (std::size_t run = 0; run < runs; ++run) {
    timeline.runs.push_back(
        {static_cast<std::int64_t>(run + 1), "2026-01-01", "commit" + std::to_string(run)});
    const double shared_noise = shared * normal(random);
    for (std::size_t c = 0; c < cases; ++c) {
      const double feeling = 0.5 + static_cast<double>(c % 5) / 4;
      timeline.tracks[c].times.push_back(
          static_cast<float>(1000 * std::exp(feeling * shared_noise + own * normal(random))));
    }
  }
  return timeline;
}

inline void scale(Track& track, double factor, std::size_t begin, std::size_t end = SIZE_MAX) {
  for (std::size_t run = begin; run < std::min(end, track.times.size()); ++run)
    track.times[run] *= static_cast<float>(factor);
}

// Brings a case's recent slowdowns up to date with its latest result.
inline void advance(RecentSlowdowns& recent, std::int64_t run, const CaseResult& result) {
  RecentSlowdowns latest;
  if (!extend(latest, run, result)) recent.clear();
  recent.insert(recent.begin(), latest.begin(), latest.end());
  recent.resize(std::min(recent.size(), kStandingRuns));
}

inline const Timeline& with_noise_sample(Timeline& timeline) {
  timeline.noise_sample.clear();
  for (const Track& track : timeline.tracks) timeline.noise_sample.push_back(track.times);
  return timeline;
}

}  // namespace opbench::results
