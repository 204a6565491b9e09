#include "results/judge/history.h"

#include <gtest/gtest.h>

#include "results/entry.h"

namespace opbench::results {
namespace {

Verdict verdict(const std::vector<double>& earlier, double ns) {
  return compare_with_history(earlier, ns, 0.03).verdict;
}

TEST(History, ATimeAmongTheEarlierOnesIsTheSame) {
  EXPECT_EQ(verdict({100, 140, 110}, 143), Verdict::kSame);
  EXPECT_EQ(verdict({100, 140, 110}, 150), Verdict::kInconclusive);
}

TEST(History, ALongSteadyOneIsSharperThanAShortOrRestlessOne) {
  EXPECT_EQ(verdict({100}, 200), Verdict::kInconclusive);
  EXPECT_EQ(verdict({100}, 260), Verdict::kSlower);
  EXPECT_EQ(verdict({100}, 35), Verdict::kFaster);
  EXPECT_EQ(verdict(std::vector(10, 100.0), 155), Verdict::kSlower);
  EXPECT_EQ(verdict(std::vector(30, 100.0), 140), Verdict::kInconclusive);
  EXPECT_EQ(verdict({100, 170, 100, 165, 100, 170, 100}, 200), Verdict::kInconclusive);
}

TEST(History, AChangeMustShowInEverySampleOfFiveTrustedProcesses) {
  const std::vector<double> earlier{100};
  std::vector trials(4, Trial{.candidate = {1, {400, 410, 420}}});
  EXPECT_TRUE(judge_history(earlier, trials, 0.03).pending);
  trials.push_back(trials[0]);
  EXPECT_EQ(judge_history(earlier, trials, 0.03).verdict, Verdict::kSlower);
  trials[4].candidate.values[0] = 120;
  EXPECT_EQ(judge_history(earlier, trials, 0.03).note, "fresh processes disagreed");
  for (Trial& trial : trials) trial.distrust = "busy";
  EXPECT_EQ(judge_history(earlier, trials, 0.03).note, "the machine was busy");
}

}  // namespace
}  // namespace opbench::results
