#include "results/history/changes.h"

#include <gmock/gmock.h>

#include "results/testing/nights.h"

namespace opbench::results {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

auto change(std::size_t first, double ratio, Cause cause = Cause::kCode) {
  return testing::AllOf(testing::Field(&Change::first, first),
                        testing::Field(&Change::cause, cause),
                        testing::Field(&Change::ratio, testing::DoubleNear(ratio, 0.03 * ratio)));
}

std::vector<Change> changes_of(Timeline& timeline, std::size_t track = 0) {
  return ChangeFinder(with_noise_sample(timeline)).changes_of(timeline.tracks[track]).changes;
}

TEST(Changes, NoiseAndOutliersAreNone) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    Timeline timeline = example_timeline(1, 6 + 4 * seed, 0.05, 0, seed);
    scale(timeline.tracks[0], 30, 3, 4);
    scale(timeline.tracks[0], 5, 5 + 4 * seed - seed % 2);
    EXPECT_THAT(changes_of(timeline), IsEmpty()) << seed;
  }
}

TEST(Changes, ALargeStepDoesNotHideTheNextOrOneThatWasUndone) {
  Timeline timeline = example_timeline(1, 200, 0.01);
  scale(timeline.tracks[0], 10, 40);
  scale(timeline.tracks[0], 1.08, 48);
  scale(timeline.tracks[0], 1.2, 120, 126);
  EXPECT_THAT(changes_of(timeline), ElementsAre(change(40, 10), change(48, 1.08), change(120, 1.2),
                                                change(126, 1 / 1.2)));
  EXPECT_NEAR(ChangeFinder(timeline).changes_of(timeline.tracks[0]).level_ns, 10800, 150);
}

TEST(Changes, ANewWayOfTimingIsNoStepAndHidesNoLaterOne) {
  Timeline timeline = example_timeline(12, 100, 0.01);
  for (std::size_t run = 0; run < timeline.runs.size(); ++run) {
    timeline.runs[run].build = std::to_string(run);
    timeline.runs[run].timing = run < 40 ? 1 : 2;
  }
  for (Track& track : timeline.tracks) scale(track, 1.2, 40);
  scale(timeline.tracks[0], 3, 40);
  scale(timeline.tracks[0], 1.5, 70);
  EXPECT_THAT(ChangeFinder(with_noise_sample(timeline)).shifts(), IsEmpty());
  EXPECT_THAT(changes_of(timeline), ElementsAre(change(70, 1.5)));
}

// A level needs three runs to be found, but it may have begun in the second.
TEST(Changes, AStepIsPlacedAtTheRunThatMoved) {
  for (std::size_t runs = 4; runs < 40; runs += 3) {
    for (std::size_t first = 1; first < runs; ++first) {
      Timeline timeline = example_timeline(18, runs, 0.01, 0.005, static_cast<unsigned>(first));
      for (Track& track : std::span(timeline.tracks).first(12)) scale(track, 1.555, first);
      const ChangeFinder finder(with_noise_sample(timeline));
      for (const Change& shift : finder.shifts()) EXPECT_EQ(shift.first, first) << runs;
      for (const Track& track : std::span(timeline.tracks).first(12)) {
        for (const Change& step : finder.changes_of(track).changes)
          EXPECT_EQ(step.first, first) << runs;
      }
      for (const Track& track : std::span(timeline.tracks).subspan(12))
        EXPECT_THAT(finder.changes_of(track).changes, IsEmpty()) << first << " of " << runs;
    }
  }
}

TEST(Changes, ARealButTinyStepIsNone) {
  Timeline timeline = example_timeline(1, 100, 0.001);
  scale(timeline.tracks[0], 1.02, 50);
  EXPECT_THAT(changes_of(timeline), IsEmpty());
}

TEST(Changes, SharedNoiseIsTakenOutAcrossGaps) {
  Timeline timeline = example_timeline(40, 100, 0.01, 0.2);
  scale(timeline.tracks[0], 1.1, 60);
  scale(timeline.tracks[0], 0, 20, 30);
  const ChangeFinder finder(with_noise_sample(timeline));
  EXPECT_THAT(finder.shifts(), IsEmpty());
  EXPECT_THAT(finder.changes_of(timeline.tracks[0]).changes, ElementsAre(change(60, 1.1)));
  for (const Track& track : std::span(timeline.tracks).subspan(1))
    EXPECT_THAT(finder.changes_of(track).changes, IsEmpty());
  timeline.tracks.resize(1);
  EXPECT_THAT(changes_of(timeline), IsEmpty());
}

TEST(Changes, AShiftOfTheWholeRunIsReportedOnceAndAStepOfAThirdIsTheirs) {
  Timeline timeline = example_timeline(48, 100, 0.01, 0.02);
  for (std::size_t c = 0; c < 48; ++c) {
    scale(timeline.tracks[c], c % 2 == 0 ? 1.3 : 1.25, 30);
    if (c < 16) scale(timeline.tracks[c], 1.2, 70);
  }
  timeline.runs[30].commit = timeline.runs[29].commit;
  EXPECT_THAT(ChangeFinder(with_noise_sample(timeline)).shifts(),
              ElementsAre(change(30, 1.275, Cause::kEnvironment)));
  EXPECT_THAT(changes_of(timeline, 3), ElementsAre(change(70, 1.2)));
  EXPECT_THAT(changes_of(timeline, 40), IsEmpty());
}

TEST(Changes, PairsFindWhatTheTimesCannotAndTellTheCodeFromTheMachine) {
  Timeline timeline = example_timeline(1, 60, 0.03);
  Track& track = timeline.tracks[0];
  track.pairs.assign(60, {1, 1, Verdict::kSame});
  std::fill_n(track.pairs.begin() + 10, 4, Paired{1.04F, 1, Verdict::kSlower});
  scale(track, 2, 30);
  // This slowdown is accepted after one night, which moves the baseline but not the time.
  track.pairs[50] = {1.05F, 1, Verdict::kSlower};
  std::fill_n(track.pairs.begin() + 51, 9, Paired{1, 2, Verdict::kSame});
  EXPECT_THAT(changes_of(timeline),
              ElementsAre(change(10, 1.04), change(14, 1 / 1.04),
                          change(30, 2, Cause::kEnvironment), change(50, 1.05)));
}

}  // namespace
}  // namespace opbench::results
