// This measures how well changes are found in real histories.
//
//   history_accuracy found SERIES.csv LABELS.csv   F1 against the labels
//   history_accuracy plant SERIES.csv SEEDS        F1 on steps planted in 120 shuffled runs
//   history_accuracy replay SERIES.csv             the share of nights with a new alarm
//
// SERIES.csv has the columns series, run index and nanoseconds. LABELS.csv has series, run index
// and size. For `found`, a series' name up to its first slash says which history it belongs to.
#include <algorithm>
#include <fstream>
#include <map>
#include <numeric>
#include <random>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "results/history/changes.h"
#include "results/judge/timeline.h"

namespace opbench::results {
namespace {

using Columns = std::map<std::string, std::map<std::size_t, float>>;

Columns read_columns(const std::string& file) {
  std::ifstream stream(file);
  if (!stream) throw std::runtime_error("cannot read " + file);
  Columns columns;
  std::string line;
  for (std::getline(stream, line); std::getline(stream, line);) {
    const std::size_t last = line.rfind(',');
    const std::size_t middle = line.rfind(',', last - 1);
    columns[line.substr(0, middle)][std::stoul(line.substr(middle + 1))] =
        std::stof(line.substr(last + 1));
  }
  return columns;
}

std::size_t runs_in(const Columns& columns) {
  std::size_t runs = 0;
  for (const auto& entry : columns) runs = std::max(runs, entry.second.rbegin()->first + 1);
  return runs;
}

std::vector<std::size_t> indices(std::size_t begin, std::size_t end) {
  std::vector<std::size_t> list(end - begin);
  std::iota(list.begin(), list.end(), begin);
  return list;
}

// These histories are so small that all their series serve as the sample for estimating noise.
Timeline timeline_of(const Columns& columns, const std::vector<std::size_t>& runs,
                     const std::string& prefix = "") {
  Timeline timeline{"", "", std::vector<Moment>(runs.size())};
  for (const auto& [name, values] : columns) {
    if (!name.starts_with(prefix)) continue;
    Times times;
    for (const std::size_t run : runs) times.push_back(values.contains(run) ? values.at(run) : 0);
    timeline.tracks.push_back({name, times});
    timeline.noise_sample.push_back(times);
  }
  timeline.cases = timeline.tracks.size();
  return timeline;
}

// Changes match labels one to one, within five runs.
struct Score {
  void add(const Timeline& timeline, Columns labels) {
    const ChangeFinder finder(timeline);
    invented += std::ssize(finder.shifts());
    for (const Track& track : timeline.tracks) {
      auto& open = labels[track.name];
      planted += std::ssize(open);
      for (const Change& change : finder.changes_of(track).changes) {
        const auto near = open.lower_bound(change.first - std::min<std::size_t>(change.first, 5));
        const bool matches = near != open.end() && near->first <= change.first + 5;
        ++(matches ? found : invented);
        if (matches) open.erase(near);
      }
    }
  }

  void print() const {
    fmt::print("{} of {} found, {} invented: F1 {:.2f}\n", found, planted, invented,
               2.0 * static_cast<double>(found) / static_cast<double>(found + invented + planted));
  }

  std::int64_t planted = 0;
  std::int64_t found = 0;
  std::int64_t invented = 0;
};

void find(const Columns& columns, const Columns& labels) {
  std::set<std::string> histories;
  for (const auto& entry : columns)
    histories.insert(entry.first.substr(0, entry.first.find('/') + 1));
  Score score;
  for (const std::string& prefix : histories)
    score.add(timeline_of(columns, indices(0, runs_in(columns)), prefix), labels);
  score.print();
}

// Plants steps in the latest 120 runs of each complete series. Shuffling turns real steps to noise.
void plant(Columns columns, unsigned seeds) {
  constexpr std::size_t kRuns = 120;
  std::vector<std::size_t> runs = indices(runs_in(columns) - kRuns, runs_in(columns));
  std::erase_if(columns, [&](const auto& entry) {
    return !std::ranges::all_of(runs, [&](std::size_t run) { return entry.second.contains(run); });
  });
  Score score;
  for (unsigned seed = 1; seed <= seeds; ++seed) {
    std::mt19937 random(seed);
    std::ranges::shuffle(runs, random);
    Timeline timeline = timeline_of(columns, runs);
    std::ranges::shuffle(timeline.tracks, random);
    Columns labels;
    for (std::size_t i = 0; i < 16; ++i) {
      Track& track = timeline.tracks.at(i);
      const std::size_t at = 20 + random() % 80;
      const float size = labels[track.name][at] = std::array{1.05F, 1.1F, 1.25F, 1.5F}[i % 4];
      for (float& ns : std::span(track.times).subspan(at)) ns *= size;
    }
    std::ranges::transform(timeline.tracks, timeline.noise_sample.begin(), &Track::times);
    score.add(timeline, labels);
  }
  fmt::print("{} series; ", columns.size());
  score.print();
}

// An alarm is new if its case was not red the last time that it had a verdict either way.
void replay(const Columns& columns) {
  std::set<std::string> red;
  std::size_t alarms = 0;
  std::size_t red_nights = 0;
  std::size_t shifts = 0;
  bool had_shift = false;
  const std::size_t nights = runs_in(columns);
  for (std::size_t end = 1; end <= nights; ++end) {
    const Timeline timeline = timeline_of(columns, indices(end - std::min(end, kJudgedRuns), end));
    const TimelineJudge judge(timeline);
    bool has_new = false;
    for (const Track& track : timeline.tracks) {
      const Comparison found = judge.judge(track);
      if (found.verdict == Verdict::kSlower && red.insert(track.name).second) {
        has_new = true;
        fmt::print("night {}: {} {:+.0f}%\n", end - 1, track.name,
                   100 * (found.ratio->estimate - 1));
      }
      if (found.verdict == Verdict::kSame || found.verdict == Verdict::kFaster)
        red.erase(track.name);
    }
    alarms += has_new ? 1U : 0U;
    red_nights += red.empty() ? 0U : 1U;
    shifts += !std::exchange(had_shift, judge.shift().has_value()) && had_shift ? 1U : 0U;
  }
  fmt::print(
      "{} of {} nights have a new alarm: {:.1f}%. With nothing accepted, {} are red. {} shifts of "
      "the whole run.\n",
      alarms, nights, 100.0 * static_cast<double>(alarms) / static_cast<double>(nights), red_nights,
      shifts);
}

}  // namespace
}  // namespace opbench::results

int main(int argc, char** argv) {
  using namespace opbench::results;
  try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.size() == 3 && words[0] == "found") {
      find(read_columns(words[1]), read_columns(words[2]));
    } else if (words.size() == 3 && words[0] == "plant") {
      plant(read_columns(words[1]), static_cast<unsigned>(std::stoul(words[2])));
    } else if (words.size() == 2 && words[0] == "replay") {
      replay(read_columns(words[1]));
    } else {
      throw std::runtime_error("give: found SERIES LABELS, plant SERIES SEEDS, or replay SERIES");
    }
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
