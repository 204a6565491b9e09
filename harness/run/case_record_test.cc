#include "harness/run/case_record.h"

#include <cmath>

#include <gmock/gmock.h>

#include "results/store/schema.h"
#include "results/store/writer.h"
#include "results/testing/examples.h"
#include "results/testing/scratch.h"

namespace opbench::harness {
namespace {

using results::CaseResult;
using results::Evidence;
using results::Verdict;

// Measures until the verdict falls. A baseline of 0 ns is not loaded.
CaseResult judge(Pairing pairing, double ns, double baseline_ns, double wobble = 0) {
  if (baseline_ns > 0) pairing.file = LibraryFile{"path"};
  CaseRecord record{results::example_axes("relu", "never"), pairing};
  while (judge_case(record, 0.03).pending) {
    const double tilt = record.trials.size() % 2 == 0 ? 1 + wobble : 1 - wobble;
    record.trials.push_back({.process = static_cast<int>(record.trials.size()),
                             .candidate = {1, std::vector(6, ns * tilt)},
                             .baseline = {1, std::vector(baseline_ns > 0 ? 6 : 0, baseline_ns)}});
  }
  return judge_case(record, 0.03).result;
}

Pairing with_history(std::size_t runs, const std::string& blind_spot = "") {
  return {.hash = "hash",
          .blind_spot = blind_spot,
          .past = {std::vector(runs, results::PastTiming{1, 100})}};
}

TEST(CaseRecord, HistoryStandsInForABaselineThatCannotBeLoaded) {
  const CaseResult slower = judge(with_history(3, "it is gone"), 300, 0);
  EXPECT_EQ(slower.verdict, Verdict::kSlower);
  EXPECT_EQ(slower.evidence, Evidence::kHistory);
  EXPECT_THAT(slower.note, testing::StartsWith("it is gone"));
  EXPECT_EQ(judge(with_history(3, "it is gone"), 101, 0).verdict, Verdict::kSame);
}

TEST(CaseRecord, WithoutHistoryOnlyAHopelessBaselineIsReplaced) {
  Pairing pairing = with_history(0, "it is gone");
  EXPECT_EQ(judge(pairing, 100, 0).verdict, Verdict::kInconclusive);
  EXPECT_TRUE(judge(pairing, 100, 0).is_blind());
  pairing.hopeless = true;
  EXPECT_EQ(judge(pairing, 100, 0).verdict, Verdict::kNew);
}

TEST(CaseRecord, WhenBothBuildsSlowDownAChangedDependencyIsToBlameOrElseTheMachine) {
  EXPECT_EQ(judge(with_history(5, "libm changed"), 300, 300).verdict, Verdict::kSlower);
  EXPECT_EQ(judge(with_history(5), 300, 300).verdict, Verdict::kEnvironment);
  EXPECT_EQ(judge(with_history(4), 300, 300).verdict, Verdict::kSame);
  EXPECT_EQ(judge(with_history(5, "libm changed"), 105, 100).evidence, Evidence::kPaired);
}

TEST(CaseRecord, NoiseDoesNotClearAConfirmedSlowdownButAFixDoes) {
  Pairing pairing = with_history(1);
  EXPECT_EQ(judge(pairing, 110, 100, 0.15).verdict, Verdict::kInconclusive);
  pairing.past.slower_in = 7;
  EXPECT_EQ(judge(pairing, 110, 100, 0.15).verdict, Verdict::kSlower);
  EXPECT_EQ(judge(pairing, 100, 100).verdict, Verdict::kSame);
}

TEST(CaseRecord, StepsOfOnePercentAddUpAndStayRed) {
  const results::Scratch scratch;
  auto database = open_database(scratch / "db", results::Database::Access::kWrite);
  std::string nights;
  for (int step = 0; step <= 10; ++step) {
    const results::RunInfo info = results::example_info(std::to_string(step));
    const auto baselines = read_baselines(database, "builtin", info.machine);
    const std::string hash = baselines.empty() ? "" : baselines.begin()->second.build.hash;
    const CaseResult result =
        judge({hash}, std::pow(1.01, step), hash.empty() ? 0 : std::pow(1.01, std::stoi(hash)));
    results::RunWriter(database, info).write({{result}}, {});
    nights += result.verdict == Verdict::kSlower ? 'X' : '.';
  }
  EXPECT_EQ(nights, "...XXXXXXXX");
}

}  // namespace
}  // namespace opbench::harness
