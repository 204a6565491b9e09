// This measures how well changes are found in real histories.
//
//   history_accuracy found SERIES.csv LABELS.csv   F1 against the labels
//   history_accuracy plant SERIES.csv SEEDS        F1 on steps planted in 120 shuffled runs
//   history_accuracy replay SERIES.csv [SEEDS]     the share of nights with a new alarm
//   history_accuracy jump SERIES.csv               how soon a threefold slowdown is flagged
//
// With SEEDS, `replay` shuffles the runs so many times, which leaves no real step in them.
//
// SERIES.csv has the columns series, run index and nanoseconds. LABELS.csv has series, run index
// and size. For `found`, a series' name up to its first slash says which history it belongs to.
#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <numeric>
#include <random>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "results/history/changes.h"
#include "results/judge/estimate.h"
#include "results/judge/timeline.h"
#include "results/testing/nights.h"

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
  Timeline timeline{"", ""};
  for (const std::size_t run : runs) timeline.runs.push_back({static_cast<std::int64_t>(run)});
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

Timeline timeline_to(const Columns& columns, const std::vector<std::size_t>& runs,
                     std::size_t end) {
  return timeline_of(columns, {runs.data() + end - std::min(end, kJudgedRuns), runs.data() + end});
}

// An alarm is new if its case was not red the last time that it had a verdict either way. A shift
// to slower times is an alarm too, since it fails a strict run, and so is a leap.
struct Alarms {
  void replay(const Columns& columns, const std::vector<std::size_t>& runs, bool is_verbose) {
    std::set<std::string> red;
    std::map<std::string, RecentSlowdowns> recent_by_case;
    for (std::size_t end = 1; end <= runs.size(); ++end) {
      const Timeline timeline = timeline_to(columns, runs, end);
      const TimelineJudge judge(timeline);
      bool has_new = false;
      bool has_shift = false;
      bool has_leap = false;
      for (const Track& track : timeline.tracks) {
        RecentSlowdowns& recent = recent_by_case[track.name];
        CaseResult found = judge.judge(track, {.recent = recent});
        if (track.times.back() > 0) found.value = track.times.back();
        advance(recent, timeline.runs.back().run, found);
        has_shift = has_shift || found.gap == Gap::kShift;
        if (found.verdict == Verdict::kSame || found.verdict == Verdict::kFaster)
          red.erase(track.name);
        const bool is_leap = found.gap == Gap::kLeap;
        if ((found.verdict != Verdict::kSlower && !is_leap) || !red.insert(track.name).second)
          continue;
        (is_leap ? has_leap : has_new) = true;
        if (is_verbose) {
          fmt::print("night {}: {} {:+.0f}% {}\n", end - 1, track.name,
                     100 * (found.ratio.value().estimate - 1), found.note);
        }
      }
      const bool is_new_shift = has_shift && red.insert("").second;
      if (!has_shift) red.erase("");
      shifts += is_new_shift ? 1 : 0;
      leaps += has_leap ? 1 : 0;
      alarms += has_new || has_leap || is_new_shift ? 1 : 0;
      red_nights += red.empty() ? 0 : 1;
      ++nights;
    }
  }

  int nights = 0;
  int alarms = 0;
  int shifts = 0;
  int leaps = 0;
  int red_nights = 0;
};

void replay(const Columns& columns, unsigned seeds) {
  std::vector<std::size_t> runs = indices(0, runs_in(columns));
  Alarms count;
  if (seeds == 0) count.replay(columns, runs, true);
  for (unsigned seed = 1; seed <= seeds; ++seed) {
    std::ranges::shuffle(runs, std::mt19937(seed));
    count.replay(columns, runs, false);
  }
  fmt::print(
      "{} of {} nights have a new alarm: {:.1f}%. {} are shifts of the whole run, and {} are "
      "leaps. With nothing accepted, {} are red.\n",
      count.alarms, count.nights, 100.0 * count.alarms / count.nights, count.shifts, count.leaps,
      count.red_nights);
}

// Slows one series threefold, and the others by `others` if their place is below `share` of all.
// Returns the verdicts of that series on the first two nights.
std::array<CaseResult, 2> verdicts_after_jump(const Timeline& whole, std::size_t series,
                                              double share, float others) {
  std::array<CaseResult, 2> found;
  for (std::size_t night = 0; night < 2; ++night) {
    Timeline timeline = whole;
    const std::size_t begin = timeline.runs.size() - 2;
    timeline.runs.resize(begin + 1 + night);
    for (std::size_t i = 0; i < timeline.tracks.size(); ++i) {
      Times& times = timeline.tracks[i].times;
      times.resize(timeline.runs.size());
      const bool moves = static_cast<double>(i * 37 % 100) < 100 * share;
      for (float& ns : std::span(times).subspan(begin)) ns *= i == series ? 3 : moves ? others : 1;
      timeline.noise_sample[i] = times;
    }
    found[night] = TimelineJudge(timeline).judge(timeline.tracks[series]);
  }
  return found;
}

// Tries every series on every 40th night. A series is steady if it has been 1.8 times its median on
// at most one of the earlier nights.
void jump(const Columns& columns) {
  const std::vector<std::size_t> runs = indices(0, runs_in(columns));
  for (const auto& [what, share, others] : {std::tuple("nothing else moves", 0.0, 1.0F),
                                            {"the others are 1.5 times slower", 1.0, 1.5F},
                                            {"the others are 1.5 times faster", 1.0, 1 / 1.5F},
                                            {"60% of the others do the same", 0.6, 3.0F},
                                            {"all do the same", 1.0, 3.0F}}) {
    std::map<std::pair<bool, std::string>, int> counts;
    for (std::size_t end = 12; end <= runs.size(); end += 40) {
      const Timeline timeline = timeline_to(columns, runs, end);
      for (std::size_t i = 0; i < timeline.tracks.size(); ++i) {
        const Times& times = timeline.tracks[i].times;
        const Logs earlier = logs_of({times.begin(), times.end() - 2});
        if (times.back() == 0 || times.rbegin()[1] == 0 || earlier.values.size() < 10) continue;
        const double limit = median(earlier.values) + std::log(1.8);
        const bool is_steady =
            std::ranges::count_if(earlier.values, [&](double value) { return value > limit; }) < 2;
        const auto [first, second] = verdicts_after_jump(timeline, i, share, others);
        const bool is_slower =
            first.verdict == Verdict::kSlower || second.verdict == Verdict::kSlower;
        ++counts[{!is_steady, is_slower && first.gap != Gap::kNone
                                  ? "unchecked at once, then slower"
                              : is_slower                ? "slower"
                              : first.gap == Gap::kLeap  ? "unchecked at once"
                              : first.gap == Gap::kShift ? "environment at once"
                                                         : std::string(name_of(second.verdict))}];
      }
    }
    fmt::print("While {}:\n", what);
    for (const auto& [key, count] : counts)
      fmt::print("  {:4} {}: {}\n", count, key.first ? "erratic" : "steady", key.second);
  }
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
    } else if ((words.size() == 2 || words.size() == 3) && words[0] == "replay") {
      replay(read_columns(words[1]),
             words.size() == 2 ? 0 : static_cast<unsigned>(std::stoul(words[2])));
    } else if (words.size() == 2 && words[0] == "jump") {
      jump(read_columns(words[1]));
    } else {
      throw std::runtime_error(
          "give: found SERIES LABELS, plant SERIES SEEDS, replay SERIES, or jump SERIES");
    }
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
