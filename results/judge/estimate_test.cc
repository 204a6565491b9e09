#include "results/judge/estimate.h"

#include <algorithm>
#include <cmath>
#include <random>

#include <gtest/gtest.h>

namespace opbench::results {
namespace {

TEST(HodgesLehmann, TrimsAsWilcoxonsTableSays) {
  // Of the 55 means of 1..10, the table leaves out 8 at each end.
  EXPECT_EQ(hodges_lehmann(std::vector<double>{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}),
            (Interval{5.5, 3, 8}));
  EXPECT_EQ(hodges_lehmann(std::vector<double>{1, 2, 3, 4, 5, 6}), (Interval{3.5, 1, 6}));
  EXPECT_TRUE(std::isinf(hodges_lehmann(std::vector<double>{1, 2, 3, 4, 5}).high));
}

TEST(HodgesLehmann, IsNotPinnedToTimerTicks) {
  const std::vector<double> ticks{0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1};
  EXPECT_EQ(median(ticks), 0);
  EXPECT_EQ(hodges_lehmann(ticks).estimate, 0.5);
}

TEST(HodgesLehmann, CoversTheTruthUnderHeavyTails) {
  std::mt19937_64 random(1);
  std::cauchy_distribution<double> noise;
  int covered = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    std::vector<double> values(16);
    for (double& value : values) value = noise(random);
    const Interval interval = hodges_lehmann(values);
    covered += interval.low <= 0 && interval.high >= 0 ? 1 : 0;
  }
  EXPECT_NEAR(covered / 4000.0, 0.956, 0.015);
}

TEST(PairedRatio, CancelsWhatAPairShares) {
  const Interval ratio = paired_ratio(std::vector<double>{11, 22, 55, 110, 33, 44},
                                      std::vector<double>{10, 20, 50, 100, 30, 40});
  EXPECT_NEAR(ratio.low, 1.1, 1e-12);
  EXPECT_NEAR(ratio.high, 1.1, 1e-12);
}

TEST(AcrossProcesses, CoversEachProcesssEstimate) {
  const std::vector<Interval> ratios{{1.1, 1.09, 1.11}, {1.2, 1.19, 1.21}, {1.5, 1.49, 1.51}};
  EXPECT_EQ(across_processes(ratios), (Interval{1.2, 1.1, 1.5}));
}

TEST(Estimate, SelectionAgreesWithSortingWhateverTheTies) {
  std::mt19937 random(5);
  for (std::size_t size = 1; size < 200; ++size) {
    std::vector<double> values(size);
    for (double& value : values) value = static_cast<double>(random() % (size % 2 == 0 ? 3 : 1000));
    const std::size_t n = random() % size;
    const double found = select_nth(values, n);
    EXPECT_EQ(std::ranges::max(std::span(values).first(n + 1)), found);
    std::ranges::sort(values);
    EXPECT_EQ(found, values[n]);
  }
}

}  // namespace
}  // namespace opbench::results
