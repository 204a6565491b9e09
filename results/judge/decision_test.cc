#include "results/judge/decision.h"

#include <gtest/gtest.h>

namespace opbench::results {
namespace {

ModeTrials process(double always, double automatic, int auto_threads, double never,
                   const std::string& distrust = "") {
  const auto trial = [&](int threads, double ns) {
    return Trial{.candidate = {threads, std::vector<double>(6, ns)}, .distrust = distrust};
  };
  return {trial(2, always), trial(auto_threads, automatic), trial(1, never)};
}

DecisionState judge(const std::vector<ModeTrials>& processes) {
  return judge_decision(processes, 1.25);
}

TEST(Decision, IsWrongOnlyOnceThreeFreshProcessesAgree) {
  const ModeTrials eager = process(2000, 2000, 2, 100);
  EXPECT_TRUE(judge({eager, eager, eager}).pending);
  const Decision decision = judge({eager, eager, eager, eager}).decision;
  EXPECT_EQ(decision.verdict, Ruling::kWrong);
  EXPECT_DOUBLE_EQ(decision.regret.estimate, 20);
  EXPECT_EQ(decision.success, false);
}

TEST(Decision, IsRightWithinTheToleranceOrOnTheFasterModesThreads) {
  EXPECT_EQ(judge({process(100, 120, 1, 120)}).decision.verdict, Ruling::kRight);
  EXPECT_EQ(judge({process(2000, 140, 1, 100)}).decision.verdict, Ruling::kRight);
}

TEST(Decision, IsNotRightIfAutoTakesFarLongerThanTheModeThatItChose) {
  EXPECT_EQ(judge({process(2000, 700, 1, 100)}).decision.verdict, Ruling::kInconclusive);
}

TEST(Decision, IsInconclusiveWhenProcessesDisagree) {
  const DecisionState state = judge({process(200, 200, 2, 100), process(60, 60, 2, 100)});
  EXPECT_FALSE(state.pending);
  EXPECT_EQ(state.decision.verdict, Ruling::kInconclusive);
}

TEST(Decision, IsInconclusiveAndUnscoredOnUntrustedCores) {
  const ModeTrials busy = process(2000, 2000, 2, 100, "the machine was busy");
  const Decision decision = judge({busy, busy, busy, busy, busy}).decision;
  EXPECT_EQ(decision.verdict, Ruling::kInconclusive);
  EXPECT_EQ(decision.note, "the machine was busy");
  EXPECT_EQ(decision.success, std::nullopt);
}

TEST(Decision, WaitsForAQuietMomentButNotForMoreCpus) {
  const ModeTrials busy = process(2000, 2000, 2, 100, kBusyMachine);
  EXPECT_EQ(judge({busy, busy, busy, busy, process(60, 60, 2, 100)}).decision.verdict,
            Ruling::kRight);
  const ModeTrials confined = process(2000, 2000, 2, 100, "2 threads had 1 usable CPU");
  EXPECT_FALSE(judge({confined, confined}).pending);
}

TEST(Decision, ThatWasWrongIsClearedByAsManyProcessesWellWithinTheTolerance) {
  const ModeTrials good = process(105, 105, 2, 100);
  EXPECT_TRUE(judge_decision(std::vector(3, good), 1.25, true).pending);
  EXPECT_EQ(judge_decision(std::vector(4, good), 1.25, true).decision.verdict, Ruling::kRight);
  const DecisionState close = judge_decision(std::vector(4, process(120, 120, 2, 100)), 1.25, true);
  EXPECT_FALSE(close.pending);
  EXPECT_EQ(close.decision.verdict, Ruling::kInconclusive);
}

TEST(Decision, WithOneCpuThereIsNothingToDecide) {
  ModeTrials alone = process(300, 300, 1, 100);
  alone.always.candidate.threads = 1;
  EXPECT_FALSE(judge({alone}).pending);
  EXPECT_EQ(judge({alone}).decision.verdict, Ruling::kInconclusive);
}

TEST(Decision, SucceedsByMxnetsRule) {
  EXPECT_TRUE(is_success(100, 124, 125));
  EXPECT_TRUE(is_success(100, 190, 300));
  EXPECT_FALSE(is_success(100, 210, 300));
}

}  // namespace
}  // namespace opbench::results
