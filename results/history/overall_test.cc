#include "results/history/overall.h"

#include <gmock/gmock.h>

#include "results/testing/nights.h"

namespace opbench::results {
namespace {

TEST(OverallTrend, CasesThatComeAndGoMoveNothing) {
  Timeline timeline = example_timeline(5, 10, 0);
  for (Track& track : timeline.tracks) scale(track, 2, 3);
  scale(timeline.tracks[0], 100, 0);
  scale(timeline.tracks[0], 0, 0, 5);
  scale(timeline.tracks[1], 0, 7);
  scale(timeline.tracks[2], 16, 9);
  const std::vector<OverallRatio> trend = overall_trend(timeline);
  for (std::size_t run = 0; run < 9; ++run)
    EXPECT_NEAR(trend[run].mean, run < 3 ? 1 : 2, 1e-6) << run;
  EXPECT_NEAR(trend[9].mean, 4, 1e-6);
  EXPECT_NEAR(trend[9].median, 2, 1e-6);
}

}  // namespace
}  // namespace opbench::results
