#include "results/judge/case_record.h"

#include <cmath>

#include <gmock/gmock.h>

#include "results/gate/imports.h"
#include "results/gate/writer.h"
#include "results/judge/baselines.h"
#include "results/judge/coverage.h"
#include "results/testing/examples.h"
#include "results/testing/scratch.h"
#include "results/testing/stored.h"

namespace opbench::results {
namespace {

// Measures until the verdict falls. A baseline of 0 ns is not loaded.
CaseResult judge(Pairing pairing, double ns, double baseline_ns, double wobble = 0) {
  if (baseline_ns > 0) pairing.file = BuildFile{"path"};
  CaseRecord record{{"a case"}, pairing};
  while (judge_case(record, 0.03).pending) {
    const double bias = record.trials.size() % 2 == 0 ? 1 + wobble : 1 - wobble;
    record.trials.push_back({.process = static_cast<int>(record.trials.size()),
                             .candidate = {1, std::vector(6, ns * bias)},
                             .baseline = {1, std::vector(baseline_ns > 0 ? 6 : 0, baseline_ns)}});
  }
  return judge_case(record, 0.03).result;
}

Pairing with_history(std::size_t runs, const std::string& blind_spot = "",
                     Gap gap = Gap::kArchive) {
  return {.hash = "hash",
          .blind_spot = {blind_spot, blind_spot.empty() ? Gap::kNone : gap},
          .past = std::vector(runs, PastValue{1, 100})};
}

TEST(CaseRecord, HistoryStandsInForABaselineThatCannotBeLoaded) {
  const CaseResult slower = judge(with_history(3, "it is gone"), 300, 0);
  EXPECT_EQ(slower.verdict, Verdict::kSlower);
  EXPECT_EQ(slower.evidence, Evidence::kHistory);
  EXPECT_THAT(slower.note, testing::StartsWith("it is gone"));
  EXPECT_EQ(judge(with_history(3, "it is gone"), 101, 0).verdict, Verdict::kSame);
}

TEST(CaseRecord, TheSameBuildMayBeSlowerUnderAnotherName) {
  EXPECT_EQ(judge({.hash = "hash", .identical = true, .former = Case{"old"}}, 200, 100).verdict,
            Verdict::kSlower);
}

TEST(CaseRecord, ANewCompilerIsBlamedOnlyForASlowdown) {
  const Pairing pairing = pair_builds({{"lib", "a", "GCC 12.2.0"}}, {{"lib", "b", "GCC 13.3.0"}});
  EXPECT_THAT(judge(pairing, 200, 100).note, testing::EndsWith("from GCC 12.2.0 to GCC 13.3.0"));
  EXPECT_EQ(judge(pairing, 50, 100).note, "");
}

TEST(CaseRecord, MovedCodeExcusesOnlyAChangeThatAMoveCanMake) {
  const auto verdict = [](double ns) {
    const Trial trial{.candidate = {1, std::vector(6, ns)}, .baseline = {1, std::vector(6, 100.0)}};
    const CaseRecord record{.id = {"a case"},
                            .pairing = {"hash", BuildFile{"path"}},
                            .trials = std::vector(7, trial),
                            .code = CodeComparison{true}};
    return judge_case(record, 0.03).result;
  };
  EXPECT_EQ(verdict(101).verdict, Verdict::kSame);
  EXPECT_EQ(verdict(200).verdict, Verdict::kLayout);
  EXPECT_EQ(verdict(300).verdict, Verdict::kSlower);
  EXPECT_EQ(move_when_measured(verdict(80), false, false).reach, Reach::kNone);
}

TEST(CaseRecord, TheSameCodeIsSameUnlessEveryProcessSeesALoss) {
  const Pairing pairing{.hash = "hash", .has_same_code = true};
  EXPECT_EQ(judge(pairing, 102.5, 100).trials.size(), 1U);
  EXPECT_EQ(judge(pairing, 50, 100).verdict, Verdict::kSame);
  EXPECT_EQ(judge(pairing, 110, 100, 0.1).verdict, Verdict::kSame);
  EXPECT_EQ(judge(pairing, 110, 100).verdict, Verdict::kLayout);
  EXPECT_EQ(judge(pairing, 140, 100).verdict, Verdict::kSlower);
}

TEST(CaseRecord, ACaseThatWasNotTimedFixesNothing) {
  EXPECT_FALSE(shows_fixed(judge_by_code({{"a case"}, {"hash"}}), Evidence::kPaired));
}

TEST(CaseRecord, ABaselineThatCannotBeLoadedIsNeverReplaced) {
  for (const CaseResult& result :
       {judge(with_history(0, "it is foreign", Gap::kArchitecture), 100, 0),
        judge(with_history(3, "it is gone"), 10, 0)}) {
    EXPECT_EQ(coverage_of(result), Coverage::kUnchecked);
    EXPECT_EQ(move_when_measured(result, false, false).reach, Reach::kNone);
  }
}

TEST(CaseRecord, WhenBothBuildsSlowDownAChangedDependencyIsToBlameOrElseTheMachine) {
  EXPECT_EQ(judge(with_history(5, "libm changed", Gap::kSystem), 300, 300).verdict,
            Verdict::kSlower);
  EXPECT_EQ(judge(with_history(5), 300, 300).verdict, Verdict::kEnvironment);
  EXPECT_EQ(judge(with_history(4), 300, 300).verdict, Verdict::kSame);
  EXPECT_EQ(judge(with_history(5, "libm changed", Gap::kSystem), 105, 100).evidence,
            Evidence::kPaired);
}

TEST(CaseRecord, AChangedSystemLibraryLeavesThePairComparedButOneOfItsOwnDoesNot) {
  const auto coverage = [](Gap gap, double wobble) {
    return coverage_of(judge(with_history(5, "it changed", gap), 100, 100, wobble));
  };
  EXPECT_EQ(coverage(Gap::kSystem, 0), Coverage::kCompared);
  EXPECT_EQ(coverage(Gap::kSystem, 0.15), Coverage::kInconclusive);
  EXPECT_EQ(coverage(Gap::kDependency, 0), Coverage::kUnchecked);
}

TEST(CaseRecord, StepsOfOnePercentAddUpAndStayRed) {
  const Scratch scratch;
  auto database = open_database(scratch / "db", Database::Access::kWrite);
  std::string nights;
  for (int step = 0; step <= 10; ++step) {
    const RunInfo info = example_info(std::to_string(step));
    const auto baselines = baselines_in(database, info.machine);
    const std::string hash = baselines.empty() ? "" : baselines.begin()->second.build.hash;
    const CaseResult result =
        judge({hash}, std::pow(1.01, step), hash.empty() ? 0 : std::pow(1.01, std::stoi(hash)));
    RunWriter(database, info).write({{result}}, {});
    nights += result.verdict == Verdict::kSlower ? 'X' : '.';
  }
  EXPECT_EQ(nights, "...XXXXXXXX");
}

}  // namespace
}  // namespace opbench::results
