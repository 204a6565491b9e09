#include "results/judge/slowdown.h"

#include <gtest/gtest.h>

namespace opbench::results {
namespace {

constexpr double kNoisy = 0;

// A process for each ratio.
Comparison judge(const std::vector<double>& ratios, double threshold = 0.03) {
  std::vector<Trial> trials;
  for (const double ratio : ratios) {
    Trial& trial = trials.emplace_back();
    for (const double wobble : {-1.0, 1.0, -0.5, 0.5, -0.2, 0.2}) {
      trial.baseline.ns.push_back(100);
      trial.candidate.ns.push_back(ratio == kNoisy ? 100 + 30 * wobble : 100 * ratio + wobble);
    }
  }
  return judge_slowdown(trials, threshold);
}

TEST(Slowdown, OneClearProcessSettlesSame) {
  EXPECT_EQ(judge({1.02}).verdict, Verdict::kSame);
  EXPECT_FALSE(judge({1.02}).pending);
  EXPECT_EQ(judge({1.08}, 0.10).verdict, Verdict::kSame);
}

TEST(Slowdown, AChangeNeedsThreeFreshProcessesAndALastLook) {
  EXPECT_TRUE(judge({1.1, 1.1, 1.1, 1.1}).pending);
  EXPECT_EQ(judge({1.1, 1.1, 1.1, 1.1}).verdict, Verdict::kInconclusive);
  const Comparison slower = judge({1.1, 1.1, 1.1, 1.1, 1.1});
  EXPECT_EQ(slower.verdict, Verdict::kSlower);
  EXPECT_NEAR(slower.ratio->estimate, 1.1, 1e-3);
  EXPECT_EQ(judge({0.9, 0.9, 0.9, 0.9, 0.9}).verdict, Verdict::kFaster);
}

TEST(Slowdown, AChangeWithinItsUncertaintyOfTheThresholdIsInconclusive) {
  const Comparison marginal = judge({1.035, 1.035, 1.035, 1.035, 1.035});
  EXPECT_EQ(marginal.verdict, Verdict::kInconclusive);
  EXPECT_FALSE(marginal.pending);
  EXPECT_EQ(judge({1.05, 1.05, 1.05, 1.05, 1.05}).verdict, Verdict::kSlower);
}

TEST(Slowdown, OneDissenterStopsIt) {
  EXPECT_EQ(judge({1.5, 1.0}).verdict, Verdict::kSame);
  for (const Comparison& stopped : {judge({1.5, 1.5, 1.5, 1.5, 1.0}), judge({1.5, 0.5})}) {
    EXPECT_EQ(stopped.verdict, Verdict::kInconclusive);
    EXPECT_FALSE(stopped.pending);
  }
}

TEST(Slowdown, NoiseNeitherConfirmsNorClears) {
  EXPECT_TRUE(judge({kNoisy}).pending);
  EXPECT_EQ(judge({kNoisy, kNoisy}).note, "the timings were too noisy");
  EXPECT_EQ(judge({1.1, kNoisy, 1.1, kNoisy, 1.1, 1.1, 1.1}).verdict, Verdict::kSlower);
}

TEST(Slowdown, LaterTrialsCannotReopenAVerdict) {
  EXPECT_EQ(judge({1.0, 2, 2, 2, 2, 2}).verdict, Verdict::kSame);
}

TEST(TypicalTime, PrefersTrustedTrials) {
  std::vector<Trial> trials{{.candidate = {2, {900, 800, 700}}, .distrust = "busy"}};
  EXPECT_EQ(typical_ns(trials), 800);
  trials.push_back({.candidate = {2, {10}}});
  EXPECT_EQ(typical_ns(trials), 10);
}

}  // namespace
}  // namespace opbench::results
