#include "harness/testing/program.h"

namespace opbench::harness {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class ChangedCode : public Program {
 protected:
  void SetUp() override {
    if (!OPBENCH_HAS_ZYDIS) GTEST_SKIP() << "this build cannot decode instructions";
    shell("cp $BUILD/harness/libedited_1.so 1.so; cp $BUILD/harness/libedited_2.so 2.so");
  }

  // These shapes are more than a sample takes.
  static std::string many_shapes() { return " --shape $(seq -s, 1001 1110) --threshold 300% "; }
};

TEST_F(ChangedCode, EveryKindOfEditCountsAndAMoveDoesNot) {
  for (const std::string op :
       {"steady", "callee", "literal", "table", "variable", "import", "later", "setup"}) {
    EXPECT_THAT(
        shell("opbench compare 1.so 2.so --changed --shape 64 --threshold 10000% --op " + op).err,
        HasSubstr(op == "steady" ? "changed: 0 of 1 case" : "changed: 1 of 1 case"))
        << op;
  }
}

TEST_F(ChangedCode, TheReportSaysWhatWasSampled) {
  const Ending ending = shell("opbench compare 1.so 2.so --changed --op steady" + many_shapes());
  EXPECT_EQ(ending.status, 0);
  EXPECT_THAT(ending.out,
              AllOf(HasSubstr("PASS, but sampling left out 10 unchanged cases"),
                    HasSubstr("it was timed as a sample"),
                    HasSubstr("10 cases same: its machine code is the baseline's, so")));
  EXPECT_THAT(shell("opbench check").out, HasSubstr("PASS, but sampling"));
  EXPECT_EQ(shell("opbench query \"SELECT count(*) n FROM verdicts WHERE evidence = 'code' AND "
                  "time_ns IS NULL\" --format csv | tr -d '\\r'")
                .out,
            "n\n10\n");
}

TEST_F(ChangedCode, ARedCaseIsTimedUntilItIsFixed) {
  const std::string run = "opbench run --op steady,callee --shape 4096 --threshold 300% --lib ";
  shell(run + "1.so");
  const Ending red = shell(run + "2.so --changed");
  EXPECT_EQ(red.status, 1);
  EXPECT_THAT(red.err, HasSubstr("changed: 1 of 2 cases"));
  const Ending fixed = shell(run + "1.so --changed");
  EXPECT_EQ(fixed.status, 0);
  EXPECT_THAT(fixed.err, HasSubstr("changed: 1 of 2 cases"));
  EXPECT_THAT(shell(run + "1.so --changed").err, HasSubstr("changed: 0 of 2 cases"));
}

TEST_F(ChangedCode, InDoubtEveryCaseCountsAsChanged) {
  const std::string options = " --changed --op steady --shape 64 --threshold 10000%";
  EXPECT_THAT(shell("strip 1.so; opbench compare 1.so 2.so" + options).err,
              AllOf(HasSubstr("a build has no symbols"), HasSubstr("changed: 1 of 1 case")));
  EXPECT_THAT(shell("opbench compare $V1 $V2" + options).err,
              AllOf(HasSubstr("registers the operators"), HasSubstr("changed: 1 of 1 case")));
}

TEST_F(ChangedCode, AProgramLeavesOutTheCasesWhoseCodeAndFilesAreTheSame) {
  folder.write("b.cc", R"cc(
#include <benchmark/benchmark.h>
#include <fstream>
    static void idle(benchmark::State& state) {
      for (auto _ : state) benchmark::ClobberMemory();
    }
    static void edited(benchmark::State& state) {
      for (auto _ : state) benchmark::DoNotOptimize(VERSION);
    }
    static void reader(benchmark::State& state) {
      std::ifstream("input").get();
      idle(state);
    }
    BENCHMARK(idle)->DenseRange(1, 7);
    BENCHMARK(reader)->DenseRange(1, 6);
    BENCHMARK(edited);
    BENCHMARK_MAIN();
  )cc");
  const auto run = [&](int version) {
    return shell(fmt::format(
        "echo {0} > input; {1} -O1 -DVERSION={0} b.cc -o b -lbenchmark && opbench run --program b "
        "--changed --threshold 10000% --format json",
        version, OPBENCH_CXX));
  };
  run(1);
  const Ending second = run(2);
  EXPECT_THAT(second.err, HasSubstr("changed: 1 of 14 cases"));
  Values untimed;
  for (const auto& [name, evidence] : second.by_case("evidence")) {
    if (evidence == "code") untimed.push_back(name);
  }
  EXPECT_THAT(untimed,
              AllOf(testing::SizeIs(testing::Ge(2)), testing::Each(testing::StartsWith("idle"))));
}

}  // namespace
}  // namespace opbench::harness
