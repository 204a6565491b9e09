#include "results/judge/drift.h"

#include <gtest/gtest.h>

namespace opbench::results {
namespace {

// The baseline used to take 100 ns, and the yardstick 10.
Drift drift_of(const std::vector<double>& times, double yardstick_ns = 10, int threads = 1) {
  std::vector<Trial> trials;
  for (const double ns : times) {
    trials.push_back({.candidate = {threads, {1, 1}},
                      .baseline = {threads, {ns, ns}},
                      .yardstick_ns = yardstick_ns});
  }
  return find_drift({.past = {{.value = 100, .yardstick_ns = 10}}}, trials);
}

TEST(Drift, NeedsFiveProcessesThatAllAgree) {
  EXPECT_TRUE(drift_of({400, 400, 400, 400}).pending);
  const Drift found = drift_of({400, 400, 400, 400, 400});
  EXPECT_FALSE(found.pending);
  EXPECT_EQ(found.ratio, 4);
  EXPECT_FALSE(drift_of({400, 400, 200, 400, 400}).ratio);
}

TEST(Drift, IsNoneIfTheMachineIsSlowerOrATeamWakesLate) {
  EXPECT_FALSE(drift_of({400}, 20).ratio);
  EXPECT_FALSE(drift_of({200}, 1).ratio);
  EXPECT_FALSE(drift_of({400}, 10, 2).ratio);
  EXPECT_TRUE(drift_of({600}, 10, 2).ratio);
}

}  // namespace
}  // namespace opbench::results
