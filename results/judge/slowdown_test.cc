#include "results/judge/slowdown.h"

#include <vector>

#include <gtest/gtest.h>

namespace opbench::results {
namespace {

constexpr double kNoisy = 0;

// Judges one invented process for each ratio.
Comparison judge_trials(const std::vector<double>& ratios, double threshold = 0.03,
                        Siblings siblings = {}) {
  std::vector<Trial> trials;
  for (const double ratio : ratios) {
    Trial& trial = trials.emplace_back();
    for (const double wobble : {-1.0, 1.0, -0.5, 0.5, -0.2, 0.2}) {
      trial.baseline.values.push_back(100);
      trial.candidate.values.push_back(ratio == kNoisy ? 100 + 30 * wobble : 100 * ratio + wobble);
    }
  }
  return judge_slowdown(trials, threshold, siblings);
}

TEST(Slowdown, OneQuietProcessSettlesSame) {
  EXPECT_EQ(judge_trials({1.005}).verdict, Verdict::kSame);
  EXPECT_FALSE(judge_trials({1.005}).pending);
  EXPECT_EQ(judge_trials({1.05}, 0.10).verdict, Verdict::kSame);
  EXPECT_EQ(judge_trials({1.5, 1.0}).verdict, Verdict::kSame);
}

TEST(Slowdown, AProcessThatLeavesRoomForASuspicionNeedsASecond) {
  EXPECT_TRUE(judge_trials({1.015}).pending);
  EXPECT_EQ(judge_trials({1.015, 1.015}).verdict, Verdict::kSame);
}

TEST(Slowdown, AChangeNeedsSevenProcesses) {
  EXPECT_TRUE(judge_trials(std::vector(6, 1.1)).pending);
  EXPECT_EQ(judge_trials(std::vector(6, 1.1)).verdict, Verdict::kInconclusive);
  const Comparison slower = judge_trials(std::vector(7, 1.1));
  EXPECT_EQ(slower.verdict, Verdict::kSlower);
  EXPECT_NEAR(slower.ratio->estimate, 1.1, 1e-3);
  EXPECT_EQ(judge_trials(std::vector(7, 0.9)).verdict, Verdict::kFaster);
}

TEST(Slowdown, AConfirmedSiblingLeavesAFewProcessesToAgree) {
  const auto after_loss = [](const std::vector<double>& ratios) {
    return judge_trials(ratios, 0.03, {.are_slower = true});
  };
  EXPECT_TRUE(after_loss({2}).pending);
  EXPECT_EQ(after_loss({2, 2}).verdict, Verdict::kSlower);
  EXPECT_TRUE(after_loss({1.1, 1.1}).pending);
  EXPECT_EQ(after_loss({1.1, 1.1, 1.1}).verdict, Verdict::kSlower);
  EXPECT_TRUE(after_loss({1.1, 1.1, 1.025}).pending);
  EXPECT_TRUE(after_loss({0.5, 0.5, 0.5}).pending);

  const auto after_gain = [](const std::vector<double>& ratios) {
    return judge_trials(ratios, 0.03, {.are_faster = true});
  };
  EXPECT_EQ(after_gain({0.5}).verdict, Verdict::kFaster);
  EXPECT_TRUE(after_gain({0.9}).pending);
  EXPECT_EQ(after_gain({0.9, 0.9}).verdict, Verdict::kFaster);
  EXPECT_EQ(after_gain({0.97, 0.975}).verdict, Verdict::kSame);
  EXPECT_TRUE(after_gain({1.1, 1.1, 1.1}).pending);
}

TEST(Slowdown, ARealChangeBelowTheThresholdIsSame) {
  EXPECT_TRUE(judge_trials({1.025}).pending);
  EXPECT_EQ(judge_trials(std::vector(7, 1.025)).verdict, Verdict::kSame);
}

TEST(Slowdown, AChangeWithinItsUncertaintyOfTheThresholdIsInconclusive) {
  std::vector<double> ratios;
  for (int i = 0; i < 16; ++i) ratios.insert(ratios.end(), {1.040, 1.024});
  EXPECT_TRUE(judge_trials({ratios.begin(), ratios.begin() + 16}).pending);
  const Comparison marginal = judge_trials(ratios);
  EXPECT_EQ(marginal.verdict, Verdict::kInconclusive);
  EXPECT_FALSE(marginal.pending);
}

TEST(Slowdown, ProcessesThatScatterProveNothingThoughAllAreSlower) {
  EXPECT_NE(judge_trials({1.04, 1.18, 1.05, 1.11, 1.25, 1.06, 1.09}).verdict, Verdict::kSlower);
  const Comparison split = judge_trials({1.5, 0.5, 1.1, 0.9});
  EXPECT_EQ(split.note, "fresh processes disagreed");
  EXPECT_FALSE(split.pending);
}

TEST(Slowdown, NoisyProcessesAreAveragedUntilTheySettleTheCase) {
  std::vector<double> ratios{1.08, 0.93, 1.02, 0.97};
  EXPECT_TRUE(judge_trials(ratios).pending);
  ratios.insert(ratios.end(), {1.07, 0.95, 1.0, 0.99});
  EXPECT_EQ(judge_trials(ratios).verdict, Verdict::kSame);
}

TEST(Slowdown, ProcessesThatNeverSettleAreGivenUpAtSixteen) {
  std::vector<double> ratios;
  for (int i = 0; i < 8; ++i) ratios.insert(ratios.end(), {1.15, 0.87});
  EXPECT_TRUE(judge_trials({ratios.begin(), ratios.end() - 1}).pending);
  const Comparison noisy = judge_trials(ratios);
  EXPECT_EQ(noisy.verdict, Verdict::kInconclusive);
  EXPECT_FALSE(noisy.pending);
}

TEST(Slowdown, AnOddProcessOnlyCostsMoreOfThem) {
  EXPECT_EQ(judge_trials({1.05, 1.05, 1.30, 1.05, 1.05, 1.05, 1.05, 1.05}).verdict,
            Verdict::kSlower);
  std::vector ratios(16, 1.1);
  ratios[3] = kNoisy;
  EXPECT_TRUE(judge_trials({ratios.begin(), ratios.begin() + 7}).pending);
  EXPECT_EQ(judge_trials(ratios).verdict, Verdict::kSlower);
}

TEST(Slowdown, AFewNoisyProcessesNeitherConfirmNorClear) {
  EXPECT_TRUE(judge_trials({kNoisy}).pending);
  EXPECT_TRUE(judge_trials(std::vector(6, kNoisy)).pending);
}

TEST(Slowdown, LaterTrialsCannotReopenAVerdict) {
  EXPECT_EQ(judge_trials({1.0, 2, 2, 2, 2, 2, 2, 2}).verdict, Verdict::kSame);
}

TEST(TypicalTime, PrefersTrustedTrials) {
  std::vector<Trial> trials{{.candidate = {2, {900, 800, 700}}, .distrust = "busy"}};
  EXPECT_EQ(typical_value(trials), 800);
  trials.push_back({.candidate = {2, {10}}});
  EXPECT_EQ(typical_value(trials), 10);
}

}  // namespace
}  // namespace opbench::results
