#include "results/judge/timeline.h"

#include <gmock/gmock.h>

#include "results/testing/nights.h"

namespace opbench::results {
namespace {

// Returns the initial of the first case's verdict on each night from `first` on. S means slower,
// E means environment with a gap, and L a leap. Each night sees kJudgedRuns runs, and what the
// earlier ones found.
std::string nights_of(const Timeline& whole, std::size_t first,
                      std::optional<std::size_t> accepted = {}) {
  std::string letters;
  RecentSlowdowns recent;
  RecentSlowdowns shifts;
  for (std::size_t end = first + 1; end <= whole.runs.size(); ++end) {
    const std::size_t begin = end - std::min(end, kJudgedRuns);
    Timeline timeline = whole;
    timeline.runs = {&whole.runs[begin], &whole.runs[end - 1] + 1};
    for (Track& track : timeline.tracks)
      track.times = Times(&track.times[begin], &track.times[end - 1] + 1);
    const TimelineJudge judge(with_noise_sample(timeline), shifts);
    const Precedent precedent{accepted, recent};
    CaseResult result = judge.judge(timeline.tracks[0], precedent);
    result.value = timeline.tracks[0].times.back();
    advance(recent, timeline.runs.back().run, result);
    const auto shift = judge.shift_of(timeline.tracks[0], precedent);
    if (shift && shift->ratio > 1)
      shifts.insert(shifts.begin(), {timeline.runs.back().run, *shift});
    shifts.resize(shift && shift->ratio > 1 ? std::min(shifts.size(), kStandingRuns) : 0);
    letters += result.verdict == Verdict::kSlower ? 'S'
               : result.gap == Gap::kShift        ? 'E'
               : result.gap == Gap::kLeap         ? 'L'
                                                  : name_of(result.verdict)[0];
  }
  return letters;
}

TEST(Standing, OneOutlierIsNoRegressionAndALastingOneStaysRed) {
  Timeline timeline = example_timeline(1, 42, 0.01);
  scale(timeline.tracks[0], 3, 31, 32);
  scale(timeline.tracks[0], 1.5, 35);
  EXPECT_EQ(nights_of(timeline, 30), "sLsssiiSSSSS");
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

TEST(Standing, AThreefoldStepIsRedOnItsSecondNightWhateverTheOthersDo) {
  for (const auto& [others, factor] :
       {std::pair(0, 1.0), {40, 1.5}, {40, 0.6}, {12, 3.0}, {20, 3.0}, {28, 3.0}, {20, 0.3}}) {
    Timeline timeline = example_timeline(41, 56, 0.05, 0.1);
    scale(timeline.tracks[0], 3, 50);
    for (Track& track : std::span(timeline.tracks).subspan(1, static_cast<std::size_t>(others)))
      scale(track, factor, 50);
    EXPECT_THAT(nights_of(timeline, 50), testing::MatchesRegex("[iLE]SSSSS")) << others << factor;
  }
}

TEST(Standing, AJumpCanBeAcceptedBeforeItHasLasted) {
  Timeline timeline = example_timeline(1, 36, 0.01);
  scale(timeline.tracks[0], 3, 30);
  EXPECT_EQ(nights_of(timeline, 32, 31), "ssss");
}

TEST(Standing, ALeapIsUncheckedFromItsFirstNightHoweverShortTheHistory) {
  for (const std::size_t nights : {2U, 5U, 30U}) {
    Timeline timeline = example_timeline(10, nights + 7, 0.01);
    scale(timeline.tracks[0], 10, nights);
    EXPECT_THAT(nights_of(timeline, nights), testing::MatchesRegex("L+S+")) << nights;
    EXPECT_EQ(nights_of(timeline, nights + 1, nights), "ssssss") << nights;
  }
}

TEST(Standing, AShortHistoryDoubtsOnlyALargeRise) {
  for (const auto& [factor, verdict] : {std::pair(0.7, "s"), {1.1, "s"}, {1.5, "i"}}) {
    Timeline timeline = example_timeline(1, 5, 0.01);
    scale(timeline.tracks[0], factor, 4);
    EXPECT_EQ(nights_of(timeline, 4), verdict) << factor;
  }
}

TEST(Standing, TwoSpikesLikeEarlierOnesAreNoSlowdown) {
  Timeline timeline = example_timeline(1, 42, 0.01);
  for (const std::size_t run : {9U, 17U, 31U, 39U, 40U}) scale(timeline.tracks[0], 3, run, run + 1);
  EXPECT_EQ(nights_of(timeline, 39), "iis");
}

TEST(Standing, ASlowdownNeverExpiresAndAFixStillEndsIt) {
  for (const double noise : {0.01, 0.05}) {
    Timeline timeline = example_timeline(1, 420, noise);
    scale(timeline.tracks[0], 1.4, 30, 400);
    const std::string nights = nights_of(timeline, 30);
    EXPECT_EQ(nights.substr(10, 360), std::string(360, 'S'));
    EXPECT_THAT(nights.substr(378), testing::MatchesRegex("[fs]+"));
  }
}

TEST(Standing, AShiftOfTheWholeRunIsSaidAtOnceAndStandsUntilItIsUndoneOrAccepted) {
  Timeline timeline = example_timeline(20, 165, 0.01, 0.01);
  for (Track& track : timeline.tracks) scale(track, 1.5, 30, 150);
  EXPECT_EQ(nights_of(timeline, 29), "s" + std::string(120, 'E') + "eeeeeeeeeesssss");
  timeline = example_timeline(20, 36, 0.01, 0.01);
  for (Track& track : timeline.tracks) scale(track, 1.5, 30);
  EXPECT_EQ(nights_of(timeline, 31, 30), "sssss");
  const Shift shift =
      TimelineJudge(with_noise_sample(timeline)).shift_of(timeline.tracks[0]).value();
  EXPECT_EQ(shift.run, 31);
  EXPECT_NEAR(shift.ratio, 1.5, 0.05);
}

}  // namespace
}  // namespace opbench::results
