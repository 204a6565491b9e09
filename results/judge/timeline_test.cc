#include "results/judge/timeline.h"

#include <gtest/gtest.h>

#include "results/testing/nights.h"

namespace opbench::results {
namespace {

// Returns the initial of the first case's verdict on each night from `first` on. S means slower.
std::string nights_of(const Timeline& whole, std::size_t first,
                      std::optional<std::size_t> accepted = {}) {
  std::string letters;
  for (std::size_t end = first + 1; end <= whole.runs.size(); ++end) {
    Timeline timeline = whole;
    timeline.runs.resize(end);
    for (Track& track : timeline.tracks) track.times.resize(end);
    const Verdict verdict =
        TimelineJudge(with_noise_sample(timeline)).judge(timeline.tracks[0], accepted).verdict;
    letters += verdict == Verdict::kSlower ? 'S' : name_of(verdict)[0];
  }
  return letters;
}

TEST(Standing, OneOutlierIsNoRegressionAndALastingOneStaysRed) {
  Timeline timeline = example_timeline(1, 42, 0.01);
  scale(timeline.tracks[0], 3, 31, 32);
  scale(timeline.tracks[0], 1.5, 35);
  EXPECT_EQ(nights_of(timeline, 30), "sisssiiSSSSS");
  EXPECT_EQ(nights_of(timeline, 39, 38), "sss");
  EXPECT_EQ(nights_of(example_timeline(1, 1, 0.01), 0), "n");
}

TEST(Standing, AFixEndsItAndAPartialOneDoesNot) {
  for (const double rest : {1.0, 1.4}) {
    Timeline timeline = example_timeline(1, 45, 0.01);
    scale(timeline.tracks[0], 1.6, 30, 40);
    scale(timeline.tracks[0], rest, 40);
    EXPECT_EQ(nights_of(timeline, 39), rest == 1 ? "Siifff" : "SSSSSS");
  }
}

TEST(Standing, AShiftOfTheWholeRunIsSaidAndBlamesNoCase) {
  Timeline timeline = example_timeline(20, 36, 0.01, 0.01);
  for (Track& track : timeline.tracks) scale(track, 1.5, 30);
  EXPECT_EQ(nights_of(timeline, 33), "eee");
  const Shift shift = TimelineJudge(with_noise_sample(timeline)).shift().value();
  EXPECT_EQ(shift.run, 31);
  EXPECT_NEAR(shift.ratio, 1.5, 0.05);
}

}  // namespace
}  // namespace opbench::results
