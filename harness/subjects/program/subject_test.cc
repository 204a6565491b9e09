#include "harness/names.h"
#include "harness/testing/program.h"
#include "results/gate/imports.h"

namespace opbench::harness {
namespace {

using testing::_;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::StartsWith;

class Programs : public Program {
 protected:
  // Builds ./bench, as it were, from a version of the fixture and of its shared library.
  void build(const std::string& fixture, int helper = 1) const {
    const std::string line = "cp $BUILD/harness/" + fixture + " bench; cp $BUILD/harness/helper_" +
                             std::to_string(helper) + "/libhelper.so .";
    ASSERT_EQ(shell(line).status, 0);
  }

  Ending night(const std::string& options, const std::string& before = "") const {
    return shell(before + " opbench run --program bench --threshold 100% --format json " + options);
  }

  std::string ask(const std::string& sql) const {
    return open_database(folder / "opbench.db", Database::Access::kRead)
        .value<std::string>(sql)
        .value_or("");
  }
};

// These tests hold on both roads: as fresh processes, and relinked.
class BothPrograms : public Programs, public testing::WithParamInterface<std::string> {
 protected:
  void build_version(int version, int helper = 1) const {
    build(GetParam() + '_' + std::to_string(version), helper);
  }
};

TEST_P(BothPrograms, EveryKindOfBenchmarkIsTimed) {
  build_version(1);
  const Ending ending = night("--filter 'kind/*'");
  EXPECT_EQ(ending.coverage(), "new 9") << ending.out;
  const auto of = [&](const std::string& column, const std::string& name) {
    return std::stod(
        ask("SELECT " + column + " FROM timings WHERE case_name LIKE 'kind/" + name + "'"));
  };
  EXPECT_GE(of("time_ns", "real/real_time"), 3e6);
  EXPECT_GE(of("time_ns", "cpu/iterations:1"), 2e6);
  EXPECT_NEAR(of("time_ns", "twin/manual_time"), 1e6, 1);
  EXPECT_NEAR(of("time_ns", "twin/manual_time #2"), 2e6, 1);
  EXPECT_NEAR(of("time_ns", "odd (a+b)[1]*{<int, ''x''>}$/manual_time"), 3e6, 1);
  EXPECT_NEAR(of("time_ns", "summary/%"), 4e6, 1);
  EXPECT_EQ(of("threads_used", "threads/threads:2"), 2);
  EXPECT_EQ(of("threads_used", "prints"), 1);
  EXPECT_EQ(of("bytes", "counted/%"), 4000);
  EXPECT_EQ(ask("SELECT value FROM counters WHERE counter = 'cache hits'"), "7.0");
  EXPECT_THAT(shell("opbench export --format json").out, HasSubstr(R"("cache hits": 7.0)"));
}

TEST_P(BothPrograms, ACrashAHangOrAnErrorCostsOneCase) {
  build_version(1);
  const Ending ending = night("--filter 'fault/*' --timeout 2s");
  EXPECT_EQ(ending.status, 3);
  EXPECT_THAT(ending.by_case("note"),
              ElementsAre(Pair("fault/crash", HasSubstr("SIGABRT")), Pair("fault/error", "no data"),
                          Pair("fault/hang", HasSubstr("timed out")), Pair(_, "")));
  EXPECT_EQ(ending.coverage(), "new 1, failed 3");
}

TEST_P(BothPrograms, ASlowdownIsFoundAfterTheProgramAndItsLibraryWereOverwritten) {
  const std::string cases =
      "--filter 'scale*' --filter 'steady*' --filter 'd*' --filter 'added*' --filter 'brittle*'";
  build_version(1);
  EXPECT_EQ(night(cases).coverage(), "new 5");
  build_version(2, 2);
  const Ending ending = night(cases, "FIXTURE_BREAK=1");
  EXPECT_EQ(ending.status, 3);
  EXPECT_THAT(
      ending.by_case("verdict"),
      ElementsAre(Pair("added/manual_time", "new"), Pair("brittle/manual_time", "inconclusive"),
                  Pair("delegate", "slower"), Pair("dropped/manual_time", "missing"),
                  Pair("scale/manual_time", "slower"), Pair("steady/manual_time", "same")));
  EXPECT_EQ(ending.coverage(), "compared 3, new 1, unchecked 2");
  EXPECT_EQ(ending.by_case("evidence")["delegate"], "processes");

  EXPECT_THAT(
      shell("opbench check --program bench").out,
      HasSubstr("opbench run --filter delegate --threshold 100% --program bench --baseline "));
  EXPECT_EQ(
      shell("opbench accept '*' --program bench --reason meant && opbench prune --older-than 0")
          .status,
      0);
  EXPECT_EQ(night(cases).coverage(), "compared 5");
}

TEST_P(BothPrograms, RareCostsAndWaitsCountAndAFirstCallHidesNothing) {
  build_version(1);
  night("--filter 'cost/*'");
  build_version(2);
  EXPECT_THAT(
      night("--filter 'cost/*'").by_case("verdict"),
      ElementsAre(Pair("cost/first/manual_time", "slower"), Pair("cost/rare/manual_time", "slower"),
                  Pair("cost/stall", "slower"), Pair("cost/wait", "slower")));
  EXPECT_NEAR(
      std::stod(ask("SELECT time_ns FROM timings WHERE run = 2 AND case_name LIKE '%rare%'")), 3000,
      100);
}

TEST_P(BothPrograms, ItRunsAsItWouldAlone) {
  folder.write("input.txt", "");
  build_version(1);
  EXPECT_EQ(night("--filter 'setting/*'", "BENCHMARK_INPUT=1").coverage(), "new 3");
  build_version(2);
  EXPECT_THAT(night("--filter 'setting/*'", "BENCHMARK_INPUT=1").by_case("verdict"),
              ElementsAre(Pair("setting/beside/manual_time", "same"),
                          Pair("setting/shifted/manual_time", "slower"),
                          Pair("setting/variable/manual_time", "same")));
}

INSTANTIATE_TEST_SUITE_P(Roads, BothPrograms, testing::Values("plain", "relinked"));

TEST_F(Programs, ARelinkedProgramStillRunsAloneAndPairsWithAnUnchangedOne) {
  build("relinked_1");
  EXPECT_THAT(shell("./bench --benchmark_filter=steady --benchmark_min_time=0.01").out,
              testing::ContainsRegex("steady/manual_time +1000000 ns"));
  EXPECT_EQ(shell("./bench --bad").status, 1);
  EXPECT_THAT(
      shell("cp $BUILD/harness/plain_2 old; opbench compare old bench --filter 'steady*'").out,
      HasSubstr("no slowdown in 1 case"));
}

TEST_P(BothPrograms, TheBaselineOpensItsOwnPlugInEvenIfThatIsGone) {
  build_version(1);
  const std::string plugin = "cp $BUILD/harness/helper_$v/libhelper.so libplugin.so;";
  EXPECT_EQ(night("--filter plugin", "v=1;" + plugin).coverage(), "new 1");
  const Ending slower = night("--filter plugin", "v=2;" + plugin);
  EXPECT_THAT(slower.by_case("verdict"), ElementsAre(Pair(_, "slower")));
  EXPECT_EQ(slower.coverage(), "compared 1");
  const Ending stored = shell("rm libplugin.so; opbench compare 1 2 --format json");
  EXPECT_EQ(stored.status, 1) << stored.out << stored.err;
}

TEST_F(Programs, ANewNameDoesNotStartAfresh) {
  build("plain_1");
  night("--filter 'scale*'");
  const std::string run = "opbench run --program bench-2 --filter 'scale*'";
  const Ending refused = shell("cp $BUILD/harness/plain_2 bench-2;" + run);
  EXPECT_EQ(refused.status, 3);
  EXPECT_THAT(refused.err, HasSubstr("`--name bench`"));
  EXPECT_EQ(shell("opbench check").status, 3);
  EXPECT_EQ(shell(run + " --name bench").status, 1);
  EXPECT_EQ(shell("opbench check").status, 1);
}

TEST_F(Programs, ATokenAmongItsArgumentsIsNeitherStoredNorReported) {
  build("plain_1");
  night("--filter 'scale*' -- --api-token=letmein42");
  build("plain_2");
  const Ending slower =
      shell("opbench run --program bench --filter 'scale*' -- --api-token=letmein42");
  EXPECT_THAT(slower.out, HasSubstr(R"(--api-token="${API_TOKEN:?}")"));
  EXPECT_EQ(
      shell("opbench report --html r.html --junit r.xml --markdown r.md; grep -rl letmein .").out,
      "");
  EXPECT_EQ(shell("API_TOKEN=letmein42 opbench compare 1 2").status, 1);
}

TEST_F(Programs, ABaselineIsLoadedOnlyIfAllItsFilesAreWhole) {
  build("plain_1");
  night("--filter 'steady*' --with libm.so.6");
  const std::string hash = ask("SELECT hash FROM dependencies WHERE name = 'libhelper.so'");
  EXPECT_EQ(shell("opbench merge opbench.db --db merged.db; chmod -x merged.db.libraries/*").status,
            0);
  EXPECT_EQ(night("--filter 'steady*' --db merged.db").coverage(), "compared 1");
  const Ending damaged = night(
      "--filter 'steady*'", "echo >> opbench.db.libraries/" + hash + ".so; echo >> libhelper.so;");
  EXPECT_THAT(damaged.by_case("gap"), ElementsAre(Pair(_, "archive")));
}

TEST_F(Programs, AChangeInTheCLibraryIsNamed) {
  build("plain_1");
  night("--filter 'steady*'");
  open_database(folder / "opbench.db", Database::Access::kUpdate)
      .script("UPDATE dependency SET hash = 'older' WHERE name = 'libc.so.6'");
  EXPECT_THAT(
      shell("opbench run --program bench --filter 'steady*'").out,
      AllOf(StartsWith("PASS, but 1 case is in a blind spot"), HasSubstr("libc.so.6 changed")));
}

TEST_F(Programs, OnlyTheSameCodeWithTheSameDataIsExcusedByItsLayout) {
  const Ending ending = shell("opbench compare $BUILD/harness/moved_[12] --format json");
  EXPECT_THAT(
      ending.by_case("verdict"),
      ElementsAre(Pair("code/manual_time", "slower"),
                  Pair("moved/manual_time", OPBENCH_HAS_ZYDIS ? "layout" : "slower"),
                  Pair("table/manual_time", "slower"), Pair("variable/manual_time", "slower")))
      << ending.out;
  EXPECT_THAT(ending.by_case("note")["moved/manual_time"],
              HasSubstr(OPBENCH_HAS_ZYDIS ? "-falign-functions=64" : "may only have moved"));
}

TEST_F(Programs, BuildsThatAreTheSameOnceStrippedAreSameAtOnce) {
  build("plain_1");
  const Ending ending = shell(
      "strip -o stripped bench; opbench compare bench stripped --filter cost/wait --format json "
      "--db d");
  EXPECT_THAT(ending.by_case("verdict"), ElementsAre(Pair("cost/wait", "same")));
  EXPECT_EQ(
      shell("opbench query --db d --format csv 'SELECT count(DISTINCT process) AS n FROM samples'")
          .out,
      "n\n1\n");
}

TEST_F(Programs, ItMayHaveAReporterOfItsOwn) {
  build("plain_1");
  night("--filter 'scale*'", "FIXTURE_REPORTS=1");
  build("plain_2");
  EXPECT_THAT(night("--filter 'scale*'", "FIXTURE_REPORTS=1").by_case("verdict"),
              ElementsAre(Pair(_, "slower")));
}

TEST_F(Programs, ArgumentsReachItsOwnMainAndAreKeptForResuming) {
  build("plain_1");
  EXPECT_EQ(shell("opbench list --program bench --filter '*own*' -- 'my own' --own").out,
            "my own/manual_time\n--own/manual_time\n");
  night("--filter '*own*' --name mine -- 'my own'");
  open_database(folder / "opbench.db", Database::Access::kUpdate)
      .script(
          "INSERT INTO pending SELECT 1, id, 0, NULL, NULL, NULL FROM bench_case;"
          "DELETE FROM baseline; DELETE FROM result; UPDATE run SET finished = NULL");
  EXPECT_THAT(night("--resume --name mine -- other").err, HasSubstr("other arguments"));
  const Ending resumed = shell("opbench run --resume --format json");
  EXPECT_THAT(resumed.by_case("verdict"), ElementsAre(Pair("my own/manual_time", "new")));
  // The same build under another name has baselines of its own.
  EXPECT_EQ(night("--filter '*own*' --name bench -- 'my own'").coverage(), "new 1");
  EXPECT_EQ(ask("SELECT group_concat(library) FROM runs"), "mine,bench");
  EXPECT_THAT(shell("rm bench; opbench compare 1 2").out, HasSubstr("no slowdown in 1 case"));
}

TEST_F(Programs, ShardsSuitesAndReportsWorkAsForLibraries) {
  build("plain_1");
  folder.write("suite.toml", "filter = ['kind/twin*', 'kind/counted*', 'steady*']\n");
  for (const char* shard : {"k=1;", "k=2;"})
    night("suite.toml --filter 'kind/*' --label n --shard $k/2 --db $k.db", shard);
  ASSERT_EQ(shell("opbench merge 1.db 2.db").status, 0);
  EXPECT_EQ(shell("opbench check --format json").coverage(), "new 3");
  EXPECT_EQ(ask("SELECT count(*) FROM counters WHERE counter = 'cache hits'"), "1");
  EXPECT_EQ(night("suite.toml").coverage(), "compared 3, new 1");
  EXPECT_THAT(shell("opbench history 'kind/counted*' --program bench").out,
              HasSubstr("kind/counted"));
  EXPECT_EQ(shell("opbench report --html r.html --junit r.xml").status, 0);
  EXPECT_THAT(results::contents(folder / "r.xml"), HasSubstr("kind/twin/manual_time #2"));
}

TEST_F(Programs, BisectFindsACommitThatChangedOnlyASharedLibrary) {
  const Ending ending = shell(
      "export BUILD; git init -q .; n=0; for v in 1 2 2; do n=$((n + 1));"
      " echo \"cp \\$BUILD/harness/relinked_1 \\$BUILD/harness/helper_$v/*.so . # $n\" > build.sh;"
      " git add .; git -c user.name=t -c user.email=t@example.org commit -qm \"step $n\"; done;"
      " opbench bisect delegate --good HEAD~2 --bad HEAD --build 'sh build.sh' --program relinked_1"
      " --threshold 100%");
  EXPECT_THAT(ending.out, HasSubstr("is the first slow commit: step 2")) << ending.err;
}

TEST_F(Programs, WhatIsNoBenchmarkProgramGetsAClearError) {
  build("plain_1");
  folder.write("wrapper.sh", "#!/bin/sh\nexec ./bench \"$@\"\n");
  for (const auto& [options, cause] :
       std::map<std::string, std::string>{{"--program absent", "no such file"},
                                          {"--program .", "a folder"},
                                          {"--program wrapper.sh", "no executable"},
                                          {"--program $V1", "goes with --lib"},
                                          {"--program /bin/true", "benchmark::Initialize"},
                                          {"--program /bin/false", "exited with status 1"},
                                          {"--lib bench", "--program takes"},
                                          {"--program bench --op relu", "--filter"},
                                          {"--program bench --filter sort", "matches no benchmark"},
                                          {"--program bench --with absent", "no file absent"}}) {
    const Ending ending = shell("opbench run " + options);
    EXPECT_EQ(ending.status, 2) << options;
    EXPECT_THAT(ending.err, HasSubstr(cause));
  }
  EXPECT_FALSE(exists(folder / "opbench.db"));
}

// This test needs the cores to itself.
using ProgramAudit = Programs;

TEST_F(ProgramAudit, ATeamThatCostsMoreThanItGainsIsWrong) {
  build("plain_1");
  const Ending ending = night("--filter 'team/*' --omp-audit", "OMP_NUM_THREADS=2");
  auto notes = ending.by_case("note", "omp");
  auto verdicts = ending.by_case("verdict", "omp");
  for (const auto& [name, verdict] : {std::pair("team/gains/manual_time", "right"),
                                      {"team/loses/manual_time", "wrong"},
                                      {"team/none/manual_time", "not audited"}}) {
    const bool lacked_cores = notes[name].ends_with("busy") || notes[name].ends_with("usable CPU");
    EXPECT_EQ(verdicts[name], lacked_cores ? "inconclusive" : verdict) << name;
  }
  EXPECT_EQ(ask("SELECT round(regret) FROM omp_decisions WHERE case_name LIKE '%loses%'"), "3.0");
}

}  // namespace
}  // namespace opbench::harness
