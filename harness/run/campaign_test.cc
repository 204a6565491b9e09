#include "harness/run/campaign.h"

#include <map>
#include <random>

#include <gtest/gtest.h>

namespace opbench::harness {
namespace {

using results::Verdict;

// A machine that follows a script. A job takes 10 ms.
class ScriptedBench : public Bench {
 public:
  std::vector<Outcome> measure(const Job& job) override {
    looks[job.axes.op].emplace_back(processes, now);
    now += 0.01;
    std::vector<Outcome> outcomes;
    for (const JobCase& item : job.cases) outcomes.push_back({.trial = script(job, item)});
    return outcomes;
  }
  void refresh() override { ++processes; }
  double seconds() override { return now; }
  void sleep(double seconds) override { now += seconds; }

  std::function<results::Trial(const Job&, const JobCase&)> script;
  std::map<std::string, std::vector<std::pair<int, double>>> looks;
  int processes = 0;
  double now = 0;
};

results::Trial steady(const JobCase& item, double ns, int threads = 1) {
  return {.candidate = {threads, std::vector(6, ns)},
          .baseline = {threads, std::vector(item.baseline ? 6 : 0, 100.0)}};
}

class Campaigns : public testing::Test {
 protected:
  void run(const Values& ops, const Values& modes = {"never"}) {
    std::vector<Group> groups;
    for (const std::string& op : ops)
      groups.push_back({{op, "forward", "float32", "8", 8, ""}, modes});
    conduct({{},
             1,
             [&](const Axes&) { return pairing; },
             [&](const GroupVerdicts& verdicts) { latest[verdicts.cases[0].axes.op] = verdicts; },
             [](const Progress&) {},
             budget},
            groups, bench);
  }

  Pairing pairing{"hash", LibraryFile{"path"}};
  ScriptedBench bench;
  double budget = HUGE_VAL;
  std::map<std::string, GroupVerdicts> latest;
};

TEST_F(Campaigns, OnlySuspectsAreMeasuredAgainInFreshProcessesSpreadInTime) {
  bench.script = [](const Job& job, const JobCase& item) {
    return steady(item,
                  job.axes.op == "slow" || (job.axes.op == "blip" && job.process == 0) ? 110 : 100);
  };
  run({"slow", "fine", "blip"});
  EXPECT_EQ(latest["slow"].cases[0].verdict, Verdict::kSlower);
  EXPECT_EQ(latest["blip"].cases[0].verdict, Verdict::kSame);
  EXPECT_EQ(bench.looks["fine"].size(), 1U);
  EXPECT_EQ(bench.looks["blip"].size(), 2U);
  const auto& looks = bench.looks["slow"];
  ASSERT_EQ(looks.size(), 7U);
  for (std::size_t i = 1; i < looks.size(); ++i) {
    EXPECT_GT(looks[i].first, looks[i - 1].first);
    EXPECT_GE(looks[i].second - looks[i - 1].second, i <= 4 ? 0.999 : 0.333);
  }
}

TEST_F(Campaigns, ProcessesThatEachHaveATiltRaiseNoAlarm) {
  std::mt19937_64 random(3);
  std::normal_distribution<double> tilt(100, 1.5);
  bench.script = [&](const Job&, const JobCase& item) { return steady(item, tilt(random)); };
  Values ops;
  for (int i = 0; i < 5000; ++i) ops.push_back(std::to_string(i));
  run(ops);
  int suspects = 0;
  for (const auto& [op, verdicts] : latest) {
    ASSERT_NE(verdicts.cases[0].verdict, Verdict::kSlower);
    suspects += bench.looks[op].size() > 1 ? 1 : 0;
  }
  EXPECT_GT(suspects, 100);
}

TEST_F(Campaigns, AutoWithOtherThreadsThanItsBaselineIsJudgedByItsTime) {
  std::string distrust;
  bench.script = [&](const Job&, const JobCase& item) {
    results::Trial trial =
        steady(item, item.mode == "auto" ? 700 : 100, item.mode == "never" ? 1 : 2);
    if (item.mode == "auto") trial.baseline.threads = 1;
    trial.distrust = distrust;
    return trial;
  };
  run({"op"}, {"auto", "always", "never"});
  EXPECT_EQ(latest["op"].cases[0].evidence, results::Evidence::kPaired);
  EXPECT_EQ(latest["op"].cases[0].verdict, Verdict::kSlower);
  EXPECT_NE(latest["op"].decision->verdict, results::Ruling::kRight);

  // Busy cores slow only the build with the larger team, and so prove nothing against it.
  distrust = "the machine was busy";
  run({"op"}, {"auto"});
  EXPECT_EQ(latest["op"].cases[0].verdict, Verdict::kInconclusive);
  EXPECT_NEAR(latest["op"].cases[0].ratio.value().estimate, 7, 1e-9);
}

TEST_F(Campaigns, AComparisonExcusesOnlyAWrongDecisionThatItsBaseShares) {
  pairing.excuses_shared_decisions = true;
  for (const bool base_errs : {true, false}) {
    bench.script = [&](const Job&, const JobCase& item) {
      const auto series = [&](bool errs) {
        const bool is_parallel = item.mode == "always" || (item.mode == "auto" && errs);
        return results::Series{is_parallel ? 2 : 1, std::vector(6, is_parallel ? 900.0 : 10)};
      };
      return results::Trial{.candidate = series(true),
                            .baseline = item.baseline ? series(base_errs) : results::Series()};
    };
    run({"op"}, {"always", "auto", "never"});
    EXPECT_EQ(latest["op"].decision->verdict, results::Ruling::kWrong);
    EXPECT_EQ(holds(latest["op"].decision->waiver), base_errs);
  }
}

TEST_F(Campaigns, AWrongDecisionIsConfirmedWithoutAnyBaseline) {
  pairing = {};
  bench.script = [](const Job&, const JobCase& item) {
    return item.mode == "never" ? steady(item, 10) : steady(item, 900, 2);
  };
  run({"op"}, {"always", "auto", "never"});
  EXPECT_EQ(latest["op"].decision->verdict, results::Ruling::kWrong);
  EXPECT_EQ(latest["op"].cases[1].verdict, Verdict::kNew);
  EXPECT_EQ(bench.looks["op"].size(), 4U);
}

TEST_F(Campaigns, ABudgetEndsTheFirstPassEarlyEnoughToSettleTheSuspects) {
  bench.script = [](const Job& job, const JobCase& item) {
    return steady(item, job.axes.op == "0" ? 110 : 100);
  };
  Values ops(100);
  std::ranges::generate(ops, [i = 0]() mutable { return std::to_string(i++); });
  budget = 0.495;
  run(ops);
  EXPECT_EQ(latest.size(), 50U - 8);
  EXPECT_EQ(latest["0"].cases[0].verdict, Verdict::kSlower);
}

}  // namespace
}  // namespace opbench::harness
