#include "results/judge/steadiness.h"

#include <gmock/gmock.h>

#include "results/judge/group_record.h"

namespace opbench::results {
namespace {

// The baseline takes 100 ns in both looks.
struct Looks {
  double sharp = 100;
  std::vector<double> means = {100};  // The last one holds for every later window.
  Pairing pairing = {"hash", BuildFile{"path"}};
  std::vector<double> windows = {};

  CaseResult judge() {
    GroupRecord record{{{{"a case"}, pairing}}};
    GroupVerdicts verdicts = judge_group(record, {});
    for (; !verdicts.pending.empty(); verdicts = judge_group(record, {})) {
      const JobCase& item = verdicts.pending[0];
      Trial trial{.candidate = {1, std::vector(6, sharp)},
                  .baseline = {1, std::vector(item.baseline ? 6 : 0, 100.0)},
                  .window_ns = item.window_ns};
      if (item.window_ns > 0) {
        trial.candidate.mean = means[std::min(windows.size(), means.size() - 1)];
        if (item.compares_windows()) trial.baseline.mean = 100;
        windows.push_back(item.window_ns);
      }
      record.add(verdicts.pending, {{.trial = trial}});
    }
    return verdicts.cases[0];
  }
};

TEST(Steadiness, WhereTheLooksAgreeTheSharpOneStands) {
  Looks looks{110, {112}};
  const CaseResult result = looks.judge();
  EXPECT_EQ(result.verdict, Verdict::kSlower);
  EXPECT_NEAR(result.ratio.value().estimate, 1.1, 1e-9);
  EXPECT_EQ(result.value, 110);
  EXPECT_THAT(looks.windows, testing::ElementsAre(kFirstWindowNs, kPlainRunNs));
}

TEST(Steadiness, OneNoisyWindowCostsOnlyAnother) {
  Looks looks{100, {140, 101}};
  const CaseResult result = looks.judge();
  EXPECT_EQ(result.verdict, Verdict::kSame);
  EXPECT_EQ(result.value, 100);
  EXPECT_EQ(looks.windows.size(), 2U);
}

TEST(Steadiness, WhereTheyDifferPlainRunsJudge) {
  const CaseResult slower = Looks{100, {400, 350, 300}}.judge();
  EXPECT_EQ(slower.verdict, Verdict::kSlower);
  EXPECT_NEAR(slower.ratio.value().estimate, 3, 1e-9);
  EXPECT_EQ(slower.value, 300);
  EXPECT_EQ((Looks{1300, {50}}.judge().verdict), Verdict::kFaster);
  EXPECT_EQ((Looks{130, {100}}.judge().verdict), Verdict::kSame);
}

TEST(Steadiness, ShortWindowsConfirmWhatAPlainRunAgreesWith) {
  Looks looks{100, {300}};
  EXPECT_EQ(looks.judge().verdict, Verdict::kSlower);
  EXPECT_EQ(std::ranges::count(looks.windows, kPlainRunNs), 1);
  Looks growing{100, {130, 150, 300}};
  EXPECT_NEAR(growing.judge().ratio.value().estimate, 3, 1e-9);
  EXPECT_EQ(std::ranges::count(growing.windows, kPlainRunNs), 7);
}

TEST(Steadiness, WindowsThatScatterAroundTheSamplesLeaveThemTheVerdict) {
  Looks looks{120, {150, 90, 145, 100, 122}};
  const CaseResult result = looks.judge();
  EXPECT_EQ(result.verdict, Verdict::kSlower);
  EXPECT_NEAR(result.ratio.value().estimate, 1.2, 1e-9);
}

TEST(Steadiness, OnlyADoubtAboutTheSizeOfAChangeMayBeSpared) {
  Trial trial{.candidate = {1, std::vector(6, 150.0), 180},
              .baseline = {1, std::vector(6, 100.0), 100},
              .window_ns = kFirstWindowNs};
  EXPECT_FALSE(is_steady({&trial, 1}, 0.03));
  EXPECT_TRUE(next_window({&trial, 1}, 0.03).is_check);
  const Trial spared{.candidate = {1, trial.candidate.values},
                     .baseline = {1, trial.baseline.values},
                     .was_window_spared = true};
  EXPECT_TRUE(is_steady(std::vector{trial, spared}, 0.03));
  trial.candidate.values = trial.baseline.values;
  EXPECT_FALSE(next_window({&trial, 1}, 0.03).is_check);
}

TEST(Steadiness, ACostThatGrowsIsFollowedToThePlainRun) {
  EXPECT_NEAR((Looks{100, {103, 106, 125}}.judge().ratio.value().estimate), 1.25, 1e-9);
  EXPECT_NEAR((Looks{110, {110, 160}}.judge().ratio.value().estimate), 1.6, 1e-9);
}

TEST(Steadiness, ARareCostIsStoredWithoutAPair) {
  for (const Pairing& pairing :
       {Pairing{}, Pairing{.hash = "hash", .file = BuildFile{"path"}, .identical = true}})
    EXPECT_EQ((Looks{100, {400, 350, 300}, pairing}.judge().value), 300);
}

TEST(Steadiness, ARareCostOverrulesTheComparisonOfCode) {
  const Pairing pairing{.hash = "hash", .file = BuildFile{"path"}, .has_same_code = true};
  EXPECT_EQ((Looks{100, {300}, pairing}.judge().verdict), Verdict::kSlower);
}

TEST(Steadiness, TimesFromTheFirstWayOfTimingAreNoHistoryForWhatItMissed) {
  const auto verdict = [](int timing) {
    const Pairing pairing{.hash = "hash",
                          .file = BuildFile{"path"},
                          .identical = true,
                          .past = std::vector(5, PastValue{1, 100, 1, timing})};
    return Looks{100, {300}, pairing}.judge().verdict;
  };
  EXPECT_EQ(verdict(1), Verdict::kSame);
  EXPECT_EQ(verdict(kTiming), Verdict::kEnvironment);
}

TEST(Steadiness, NoSameStandsBesideAWideInterval) {
  const Trial wild{.candidate = {1, {10, 1000, 20, 500, 90, 110}},
                   .baseline = {1, std::vector(6, 100.0)}};
  const CaseRecord record{.id = {"a case"},
                          .pairing = {.hash = "hash", .file = BuildFile{"path"}, .identical = true},
                          .trials = {wild}};
  const CaseResult result = judge_case(record, 0.03).result;
  EXPECT_EQ(result.verdict, Verdict::kSame);
  EXPECT_FALSE(result.ratio);
}

}  // namespace
}  // namespace opbench::results
