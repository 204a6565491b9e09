#include "opbench/ops/tuning/model.h"

#include <random>

#include <gtest/gtest.h>

namespace opbench::ops {
namespace {

TEST(CostModel, ThreadsGrowWithTheWork) {
  const auto threads = [](double ns) { return best_threads({ns, 0, 16}, 16, {3000, 100}, {}); };
  EXPECT_EQ(threads(2000), 1);
  EXPECT_EQ(threads(3600), 6);
  EXPECT_EQ(threads(10'000), 10);
  EXPECT_EQ(threads(30'000), 16);
}

TEST(CostModel, DataThatSpillsGetsEnoughThreadsToHoldIt) {
  const CacheCost caches{1e6, 0.01};
  EXPECT_EQ(best_threads({3600, 0.9e6, 16}, 16, {3000, 100}, caches), 6);
  EXPECT_EQ(best_threads({3600, 8.5e6, 16}, 16, {3000, 100}, caches), 9);
  EXPECT_EQ(best_threads({3600, 20e6, 16}, 16, {3000, 100}, caches), 16);
}

TEST(CostModel, NoOtherCountIsPredictedToBeFaster) {
  std::mt19937_64 random(1);
  const auto draw = [&](double low, double high) {
    return low * std::pow(high / low, static_cast<double>(random() % 1000) / 1000);
  };
  for (int i = 0; i < 20'000; ++i) {
    const int team = static_cast<int>(draw(2, 128));
    const Demand demand{draw(100, 1e6), draw(1e3, 1e8), static_cast<int>(draw(2, team))};
    const double fork_ns = draw(500, 1e4);
    const ForkCost fork{fork_ns, fork_ns / team * draw(0.1, 1)};
    const CacheCost caches{draw(2e5, 2e6), draw(1e-3, 0.1)};
    const double best =
        predict_ns(demand, best_threads(demand, team, fork, caches), team, fork, caches);
    for (int threads = 1; threads <= demand.most_threads; ++threads) {
      ASSERT_LE(best, predict_ns(demand, threads, team, fork, caches) * (1 + 1e-9)) << i;
    }
  }
}

}  // namespace
}  // namespace opbench::ops
