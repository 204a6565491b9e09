#include "results/history/overall.h"

#include <gmock/gmock.h>

#include "results/testing/nights.h"

namespace opbench::results {
namespace {

auto means(const std::vector<double>& expected) {
  std::vector<testing::Matcher<OverallRatio>> each;
  for (const double mean : expected)
    each.push_back(testing::Field(&OverallRatio::mean, testing::DoubleNear(mean, 1e-4)));
  return testing::ElementsAreArray(each);
}

TEST(OverallTrend, CasesThatComeAndGoMoveNothing) {
  Timeline timeline = example_timeline(5, 6, 0);
  scale(timeline.tracks[0], 100, 0);
  scale(timeline.tracks[0], 0, 0, 3);
  scale(timeline.tracks[1], 16, 1);
  scale(timeline.tracks[1], 0, 4);
  const std::vector<OverallRatio> trend = overall_trend(timeline);
  EXPECT_THAT(trend, means({1, 2, 2, 2, 2, 2}));
  EXPECT_NEAR(trend[5].median_time, 1, 1e-4);
}

TEST(OverallTrend, ARunOfOneCaseDoesNotSpeakForTheOthers) {
  Timeline timeline = example_timeline(4, 5, 0);
  scale(timeline.tracks[0], 16, 1);
  scale(timeline.tracks[0], 1.0 / 16, 3);
  for (Track& track : std::span(timeline.tracks).subspan(1)) scale(track, 0, 2, 4);
  EXPECT_THAT(overall_trend(timeline), means({1, 2, 2, 1, 1}));
}

TEST(OverallTrend, TheMeanFollowsPairsAcrossBaselinesAndNotTheMachine) {
  Timeline timeline = example_timeline(1, 6, 0);
  scale(timeline.tracks[0], 3, 1);
  timeline.tracks[0].pairs = {{}, {1, 1}, {1.5F, 1}, {0, 1}, {1, 2}, {0.5F, 2}};
  const std::vector<OverallRatio> trend = overall_trend(timeline);
  EXPECT_THAT(trend, means({1, 1, 1.5, 1.5, 1.5, 0.75}));
  EXPECT_NEAR(trend[5].median_time, 3, 1e-4);
  timeline.tracks[0].pairs[5].verdict = Verdict::kSame;
  EXPECT_NEAR(overall_trend(timeline)[5].mean, 1.5, 1e-4);
}

}  // namespace
}  // namespace opbench::results
