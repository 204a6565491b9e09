#include "results/history/timeline.h"

namespace opbench::results {

Timeline join_timelines(std::vector<Timeline> parts) {
  if (parts.size() == 1) return std::move(parts[0]);
  Timeline whole = std::ranges::max(parts, {}, [](const Timeline& one) { return one.runs.size(); });
  whole.tracks.clear();
  std::map<std::int64_t, std::size_t> places;
  for (const Moment& moment : whole.runs) places.emplace(moment.run, places.size());
  for (const Timeline& part : parts) {
    for (const Track& track : part.tracks) {
      Track& joined = whole.tracks.emplace_back(
          Track{with_library(part.library, track.name), Times(places.size()),
                std::vector<Paired>(places.size()), track.params});
      for (std::size_t i = 0; i < part.runs.size(); ++i) {
        const auto place = places.find(part.runs[i].run);
        if (place == places.end()) continue;
        joined.times[place->second] = track.times[i];
        if (!track.pairs.empty()) joined.pairs[place->second] = track.pairs[i];
      }
    }
  }
  return whole;
}

}  // namespace opbench::results
