#include "results/judge/regions.h"

#include <gmock/gmock.h>

#include "results/testing/examples.h"

namespace opbench::results {
namespace {

// The case takes 10 µs, and calls the region three times. Its forced times scatter by `noise_ns`.
Region judged(double never_ns, double forced_case_ns, double noise_ns = 10, bool was_wrong = false,
              std::size_t* processes = nullptr) {
  RegionRecord record{example_region("scale", Ruling::kNotAudited),
                      {.most_crossover_ns = 1e9},
                      2,
                      false,
                      10e3,
                      was_wrong};
  record.region.never_ns = never_ns;
  Trial whole{.candidate = {2, std::vector(8, 10e3)}};
  for (const double step : {-3, 3, -2, 2, -1, 1, 0, 0})
    whole.baseline.values.push_back(forced_case_ns + step * noise_ns);
  do {
    record.trials.push_back({whole, 1500, never_ns});
  } while (judge_region(record, 1.25).pending);
  if (processes != nullptr) *processes = record.trials.size();
  return judge_region(record, 1.25).region;
}

TEST(Regions, OneThatCostsItsCaseIsWrongOnceFourProcessesAgree) {
  std::size_t processes = 0;
  const Region region = judged(500, 7000, 10, false, &processes);
  EXPECT_EQ(region.verdict, Ruling::kWrong);
  EXPECT_EQ(processes, 4U);
  EXPECT_NEAR(region.lost_ns, 3000, 10);
  EXPECT_EQ(region.advice, "serial below about 3 µs of work");
}

TEST(Regions, TheWholeCaseOverrulesTheRegionsOwnTimes) {
  const Region excused = judged(500, 10e3);
  EXPECT_EQ(excused.verdict, Ruling::kRight);
  EXPECT_THAT(excused.note, testing::HasSubstr("would gain too little"));
  EXPECT_EQ(judged(2000, 7000).verdict, Ruling::kWrong);
}

TEST(Regions, OneProcessInWhichThreadsGainNothingDoesNotClearAShyOne) {
  RegionRecord record{example_region("scale", Ruling::kNotAudited, 1), {}, 2, false, 3e5};
  record.region.auto_ns = record.region.always_ns.emplace(1e5);
  for (const double team_ns : {1e5, 5e4, 5e4, 5e4, 5e4}) {
    const Trial whole{.candidate = {1, std::vector(8, 3e5)},
                      .baseline = {2, std::vector(8, 3 * team_ns)}};
    record.trials.push_back({whole, 1e5, team_ns});
    EXPECT_EQ(judge_region(record, 1.25).pending, record.trials.size() < 5);
  }
  EXPECT_EQ(judge_region(record, 1.25).region.verdict, Ruling::kWrong);
}

TEST(Regions, InANoisyCaseTheGainLeansOnTheRegionsOwnTimes) {
  EXPECT_GT(judged(100, 6000, 1500).lost_ns, judged(900, 6000, 1500).lost_ns + 100);
  EXPECT_NEAR(judged(100, 6000).lost_ns, judged(900, 6000).lost_ns, 10);
}

TEST(Regions, ALossThatTheCaseCannotShowIsNeitherWrongNorRight) {
  EXPECT_EQ(judged(500, 9900, 2500).verdict, Ruling::kInconclusive);
}

TEST(Regions, OneThatWasWrongNeedsFourProcessesAndAMarginToBeRight) {
  std::size_t processes = 0;
  EXPECT_EQ(judged(2000, 11500, 10, true, &processes).verdict, Ruling::kRight);
  EXPECT_EQ(processes, 4U);
  EXPECT_EQ(judged(1250, 9250).verdict, Ruling::kRight);
  EXPECT_EQ(judged(1250, 9250, 10, true).verdict, Ruling::kInconclusive);
}

}  // namespace
}  // namespace opbench::results
