#include "results/gate/writer.h"

#include <gtest/gtest.h>

#include "results/gate/check.h"
#include "results/gate/imports.h"
#include "results/testing/examples.h"
#include "results/testing/scratch.h"
#include "results/testing/stored.h"

namespace opbench::results {
namespace {

class Store : public testing::Test {
 protected:
  void store(const std::string& hash, Verdict verdict, const std::string& against = "") {
    CaseResult result = example_case("relu", "auto", verdict);
    if (verdict != Verdict::kNew) result.baseline = against.empty() ? baseline() : against;
    RunWriter(database, example_info(hash)).write({{result}}, {});
  }

  std::string baseline(const Machine& machine = example_info().machine) {
    const auto baselines = baselines_in(database, machine);
    return baselines.empty() ? "none" : baselines.begin()->second.build.hash;
  }

  Scratch scratch;
  Database database = open_database(scratch / "db", Database::Access::kWrite);
};

TEST_F(Store, ARunComesBackAsItWent) {
  RunInfo info = example_info();
  info.label = "'); DROP TABLE run; --";
  CaseResult result = example_case("relu", "auto", Verdict::kSlower, 1.5);
  result.params.attributes = {{"axis", "1"}, {"scalar", "2.0"}};
  result.trials = {{0, 4, {1, {10.25, 11}}, {1, {7, 8.5}}}};
  Decision decision = example_decision("relu", Ruling::kWrong, 2);
  RunWriter writer(database, info);
  writer.write({{result}}, {{decision}});
  EXPECT_EQ(summarise(read_run(database, 1)).status, Status::kBroken);
  writer.finish(3);

  const results::Run run = read_run(database, std::nullopt);
  EXPECT_EQ(summarise(run).status, Status::kFindings);
  EXPECT_EQ(run.info.label, info.label);
  EXPECT_EQ(run.info.machine.kind(), info.machine.kind());
  EXPECT_EQ(run.cases.at(0).params, result.params);
  EXPECT_EQ(run.cases.at(0).ratio, result.ratio);
  EXPECT_EQ(run.decisions.at(0).regret, decision.regret);
  EXPECT_EQ(read_overviews(database, 1).at(0).summary.wrong_decisions, 1);
  EXPECT_EQ(database.value<std::string>(
                "SELECT group_concat(time_ns || '/' || baseline_ns) FROM samples"),
            "10.25/7.0,11.0/8.5");
}

TEST_F(Store, TheViewsHaveTheirPromisedColumns) {
  RunWriter(database, example_info())
      .write({{example_case("relu", "auto", Verdict::kNew),
               example_case("add", "auto", Verdict::kSkipped)}},
             {{example_decision("relu", Ruling::kRight, 1)}});
  const auto count = [&](const std::string& sql) {
    return database.value<int>("SELECT count(*) FROM (" + sql + ")");
  };
  EXPECT_EQ(count("SELECT run, started, label, git_commit, machine, compiler, flags, isa, "
                  "openmp_settings FROM runs"),
            1);
  EXPECT_EQ(count("SELECT run, case_name, op, pass, dtype, shape, elements, mode, device, "
                  "alignment, time_ns FROM timings"),
            1);
  EXPECT_EQ(count("SELECT run, case_name, verdict, evidence, ratio FROM verdicts"), 2);
  EXPECT_EQ(count("SELECT run, always_ns, auto_ns, never_ns, threads_used, regret, verdict FROM "
                  "omp_decisions"),
            1);
}

TEST_F(Store, ACaseComesBackWithEveryAxisThatItHas) {
  CaseResult result = example_case("add", "auto", Verdict::kNew);
  for (const auto& [axis, value] :
       {std::pair("threads", "4"), {"storage", "csr"}, {"density", "1"}})
    result.params.set(axis, value);
  CaseResult bare{"BM_sort/1024", {}};
  bare.value = 5;
  RunWriter(database, example_info()).write({{result, bare}}, {});

  const results::Run run = read_run(database, 1);
  EXPECT_EQ(run.cases.at(0).params, result.params);
  EXPECT_TRUE(run.cases.at(1).params.empty());
  EXPECT_EQ(database.value<std::string>(
                "SELECT typeof(threads) || typeof(density) || cache FROM timings WHERE op = 'add'"),
            "integerrealwarm");
  EXPECT_EQ(
      database.value<std::string>("SELECT metric || value || unit FROM verdicts WHERE op IS NULL"),
      "time5.0ns");
}

TEST_F(Store, TheFirstBuildStaysTheBaselineUntilOneIsFaster) {
  store("broken", Verdict::kFailed);
  EXPECT_EQ(baseline(), "none");
  store("first", Verdict::kNew);
  store("second", Verdict::kSame);
  store("third", Verdict::kSlower);
  EXPECT_EQ(baseline(), "first");
  store("fourth", Verdict::kFaster);
  EXPECT_EQ(baseline(), "fourth");
  EXPECT_EQ(baseline({"Another CPU", "", 8, ""}), "first");
  store("fifth", Verdict::kFaster, "first");
  store("sixth", Verdict::kNew);
  EXPECT_EQ(baseline(), "fourth");
}

TEST_F(Store, ANewVersionOfACompilerStartsFromTheOldOnesBaselineAndThenHasItsOwn) {
  const auto night = [&](const std::string& compiler, const std::string& hash, Verdict verdict) {
    RunInfo info = example_info(hash);
    info.build.compiler = compiler;
    RunWriter writer(database, info);
    const auto baselines = read_baselines(database, writer.lineage(), info.machine);
    CaseResult result =
        example_case("relu", "auto", verdict, verdict == Verdict::kFaster ? 0.5 : 1);
    if (!baselines.empty()) result.baseline = baselines.begin()->second.build.hash;
    writer.write({{result}}, {});
    return result.baseline;
  };
  night("GCC 12.2.0", "old", Verdict::kNew);
  EXPECT_EQ(night("clang version 14.0.6", "other", Verdict::kNew), "");
  EXPECT_EQ(night("GCC 13.3.0", "lost", Verdict::kSlower), "old");
  EXPECT_EQ(night("GCC 13.3.0", "new", Verdict::kSame), "old");
  EXPECT_EQ(night("GCC 12.2.0", "gain", Verdict::kFaster), "old");
  EXPECT_EQ(night("GCC 13.3.0", "later", Verdict::kSame), "new");
  EXPECT_EQ(night("GCC 12.2.0", "last", Verdict::kSame), "gain");
}

TEST_F(Store, ACaseThatFailsLaterInTheRunLeavesNoBaseline) {
  RunWriter writer(database, example_info());
  CaseResult early = example_case("relu", "auto", Verdict::kNew);
  early.is_provisional = true;
  writer.write({{early}}, {{example_decision("relu", Ruling::kRight, 1)}});
  writer.write({{example_case("relu", "auto", Verdict::kFailed)}}, {});
  EXPECT_EQ(baseline(), "none");
  EXPECT_TRUE(read_run(database, 1).decisions.empty());
}

}  // namespace
}  // namespace opbench::results
