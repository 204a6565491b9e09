#include "harness/measure/schedule.h"

#include <map>
#include <random>

#include <gtest/gtest.h>

#include "harness/names.h"
#include "harness/testing/scripted_subject.h"
#include "results/testing/examples.h"

namespace opbench::harness {
namespace {

results::Trial steady(const JobCase& item, double ns, int threads = 1) {
  return {.candidate = {threads, std::vector(6, ns)},
          .baseline = {threads, std::vector(item.baseline ? 6 : 0, 100.0)}};
}

class Scheduling : public testing::Test {
 protected:
  // Without modes, the cases have only their names.
  void run(const Values& ops, const Values& modes = {}) {
    std::vector<Case> cases;
    for (const std::string& op : ops) {
      if (modes.empty()) cases.push_back({op});
      for (const std::string& mode : modes)
        cases.push_back(case_of(results::example_params(op, mode)));
    }
    const auto op_of = [](const std::string& name) { return name.substr(0, name.find('/')); };
    ScriptedSubject subject;
    subject.script = [&](const Job& job, const JobCase& item) {
      if (&item == job.cases.data())
        looks[op_of(item.id.name)].emplace_back(subject.processes, subject.now);
      return Outcome{.trial = script(job, item)};
    };
    measure(
        subject, pair_cases(groups_of(cases), [&](const Case&) { return pairing; }),
        {.budget_seconds = budget, .timer = subject.timer()},
        [&](const GroupVerdicts& verdicts) { latest[op_of(verdicts.cases[0].name)] = verdicts; });
  }

  Pairing pairing{"hash", BuildFile{"path"}};
  std::function<results::Trial(const Job&, const JobCase&)> script;
  std::map<std::string, std::vector<std::pair<int, double>>> looks;
  double budget = HUGE_VAL;
  std::map<std::string, GroupVerdicts> latest;
};

TEST_F(Scheduling, OnlySuspectsAreMeasuredAgainInFreshProcessesSpreadInTime) {
  script = [](const Job& job, const JobCase& item) {
    return steady(
        item, item.id.name == "slow" || (item.id.name == "blip" && job.process == 0) ? 110 : 100);
  };
  run({"slow", "fine", "blip"});
  EXPECT_EQ(latest["slow"].cases[0].verdict, Verdict::kSlower);
  EXPECT_EQ(latest["blip"].cases[0].verdict, Verdict::kSame);
  EXPECT_EQ(looks["fine"].size(), 1U);
  EXPECT_EQ(looks["blip"].size(), 2U);
  const auto& slow = looks["slow"];
  ASSERT_EQ(slow.size(), 7U);
  for (std::size_t i = 1; i < slow.size(); ++i) {
    EXPECT_GT(slow[i].first, slow[i - 1].first);
    EXPECT_GE(slow[i].second - slow[i - 1].second, i <= 4 ? 0.999 : 0.333);
  }
}

TEST_F(Scheduling, TheWorstSlowdownIsSettledBeforeMostSuspectsAreRechecked) {
  script = [](const Job&, const JobCase& item) {
    return steady(item, item.id.name == "1500" ? 300 : item.id.name == "0" ? 10 : 110);
  };
  Values ops(2000);
  std::ranges::generate(ops, [i = 0]() mutable { return std::to_string(i++); });
  run(ops);
  EXPECT_EQ(latest["1500"].cases[0].verdict, Verdict::kSlower);
  EXPECT_EQ(latest["1999"].cases[0].verdict, Verdict::kSlower);
  EXPECT_LT(looks["1500"].back().second, looks["1999"].at(1).second);
  EXPECT_LT(looks["1999"].at(1).second, looks["0"].at(1).second);
}

TEST_F(Scheduling, TheShapesOfAKernelShareTheProofOfItsChange) {
  std::vector<Case> cases;
  for (int size = 1; size <= 1000; ++size)
    cases.push_back(case_of(results::example_params("add", "never", size)));
  ScriptedSubject subject;
  int count = 0;
  subject.script = [&](const Job&, const JobCase& item) {
    ++count;
    return Outcome{.trial = steady(item, item.id.params.elements() == 7 ? 100 : 200)};
  };
  const results::Run run =
      measure(subject, pair_cases(groups_of(cases), [&](const Case&) { return pairing; }),
              {.timer = subject.timer()});
  EXPECT_EQ(std::ranges::count(run.cases, Verdict::kSlower, &CaseResult::verdict), 999);
  EXPECT_EQ(run.cases.size(), 1000U);
  EXPECT_LT(count, 4500);
}

TEST_F(Scheduling, ProcessesThatEachHaveABiasRaiseNoAlarm) {
  std::mt19937_64 random(3);
  std::normal_distribution<double> bias(100, 1.5);
  script = [&](const Job&, const JobCase& item) { return steady(item, bias(random)); };
  Values ops;
  for (int i = 0; i < 5000; ++i) ops.push_back(std::to_string(i));
  run(ops);
  int suspects = 0;
  for (const auto& [op, verdicts] : latest) {
    ASSERT_NE(verdicts.cases[0].verdict, Verdict::kSlower);
    suspects += looks[op].size() > 1 ? 1 : 0;
  }
  EXPECT_GT(suspects, 100);
}

TEST_F(Scheduling, AutoWithOtherThreadsThanItsBaselineIsJudgedByItsTime) {
  std::string distrust;
  script = [&](const Job&, const JobCase& item) {
    results::Trial trial = steady(item, item.id.params["mode"] == "auto" ? 700 : 100,
                                  item.id.params["mode"] == "never" ? 1 : 2);
    if (item.id.params["mode"] == "auto") trial.baseline.threads = 1;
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

TEST_F(Scheduling, AComparisonExcusesOnlyAWrongDecisionThatItsBaseShares) {
  pairing.excuses_shared_decisions = true;
  for (const bool base_errs : {true, false}) {
    script = [&](const Job&, const JobCase& item) {
      const auto series = [&](bool errs) {
        const bool is_parallel =
            item.id.params["mode"] == "always" || (item.id.params["mode"] == "auto" && errs);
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

TEST_F(Scheduling, AWrongDecisionIsConfirmedWithoutAnyBaseline) {
  pairing = {};
  script = [](const Job&, const JobCase& item) {
    return item.id.params["mode"] == "never" ? steady(item, 10) : steady(item, 900, 2);
  };
  run({"op"}, {"always", "auto", "never"});
  EXPECT_EQ(latest["op"].decision->verdict, results::Ruling::kWrong);
  EXPECT_EQ(latest["op"].cases[1].verdict, Verdict::kNew);
  EXPECT_EQ(looks["op"].size(), 4U);
}

TEST_F(Scheduling, ABudgetEndsTheFirstPassEarlyEnoughToSettleTheSuspects) {
  script = [](const Job&, const JobCase& item) {
    return steady(item, item.id.name == "0" ? 110 : 100);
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
