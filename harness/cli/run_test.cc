#include "harness/testing/program.h"
#include "opbench/ops/quota.h"

namespace opbench::harness {
namespace {

using testing::_;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::Pair;
using testing::SizeIs;

using RunCommand = Program;

TEST_F(RunCommand, ARunIsStoredAsItWasShown) {
  const std::string run = "opbench run --op relu,sigmoid,add --omp-tolerance 1000 --format json";
  EXPECT_THAT(shell(run).by_case("verdict"), AllOf(SizeIs(54), Each(Pair(_, "new"))));
  const Ending second = shell(run);
  EXPECT_EQ(second.status, 0);
  EXPECT_EQ(second.coverage(), "compared 54");
  EXPECT_THAT(second.by_case("evidence"), Each(Pair(_, "paired")));
  EXPECT_THAT(second.by_case("verdict", "omp"), SizeIs(18));
  EXPECT_EQ(shell("opbench check --format json").out, second.out);
  EXPECT_EQ(shell("opbench runs --format json").json()["runs"].Size(), 2U);
}

// The two control libraries differ in their bytes, and hold the same "+0" kernels at different
// addresses. Each verdict therefore comes from the clock.
TEST_F(RunCommand, UnchangedCodeIsNotSlower) {
  const std::string run =
      "opbench run --op '*+0' --shape 25600,28800 --mode never --threshold 25% --format json"
      " --lib $BUILD/lib/opbench/libopbench_control";
  const Ending first = shell(run + ".so");
  const Ending second = shell(run + "_slower.so");
  EXPECT_NE(first.json()["library_hash"], second.json()["library_hash"]);
  EXPECT_EQ(second.status, 0);
  EXPECT_THAT(second.by_case("evidence"), AllOf(SizeIs(10), Each(Pair(_, "paired"))));
  EXPECT_THAT(second.by_case("verdict"),
              AllOf(Each(Pair(_, testing::AnyOf("same", "inconclusive"))),
                    testing::Contains(Pair(_, "same"))));
}

TEST_F(RunCommand, AKernelThatDoesMoreWorkIsNamedAndStaysRed) {
  // Both builds share a path, as after a rebuild. Noise can neither hide the tenfold slowdown nor
  // reach the threshold.
  const std::string run =
      "opbench run --lib 'my lib.so' --op scale,steady --shape 784,4096 --threshold 100%";
  ASSERT_EQ(shell("cp $V1 'my lib.so'; " + run).status, 0);
  const Ending slower = shell("cp $V2 'my lib.so'; " + run);
  EXPECT_EQ(slower.status, 1);
  EXPECT_THAT(slower.out, AllOf(testing::StartsWith("FAIL  2 slowdowns"),
                                HasSubstr("slower  scale/forward/float32/"),
                                HasSubstr("1 other case of scale")));
  EXPECT_THAT(shell("opbench check --all").out,
              AllOf(HasSubstr("slower  scale/forward/float32/784/auto"),
                    HasSubstr("slower  scale/forward/float32/4096/auto")));
  EXPECT_EQ(shell("opbench check").status, 1);
  EXPECT_EQ(shell("opbench check 1").status, 0);

  const std::size_t start = slower.out.find("opbench run");
  const Ending again =
      shell(slower.out.substr(start, slower.out.find('\n', start) - start) + " --format json");
  EXPECT_EQ(again.status, 1);
  EXPECT_THAT(again.by_case("verdict"), ElementsAre(Pair(HasSubstr("scale/"), "slower")));
}

TEST_F(RunCommand, ASpeedUpBecomesTheBaseline) {
  const std::string run = "opbench run --op scale --shape 784 --format json --lib ";
  shell(run + "$V2");
  EXPECT_THAT(shell(run + "$V1").by_case("verdict"), ElementsAre(Pair(_, "faster")));
  EXPECT_THAT(shell(run + "$V2").by_case("verdict"), ElementsAre(Pair(_, "slower")));
}

TEST_F(RunCommand, GoingParallelOnEightElementsIsAWrongDecision) {
  if (ops::usable_cpus() < 2) GTEST_SKIP() << "needs two CPUs";
  // On a busy machine the right answer is "inconclusive", so the test waits for a quiet spell.
  for (int attempt = 0; attempt < 10; ++attempt) {
    const Ending run =
        shell("opbench run --lib $FAULTY --op eager --shape 8 --threads 2 --format json");
    const std::string verdict = run.by_case("verdict", "omp").begin()->second;
    if (verdict == "inconclusive") {
      ASSERT_THAT(run.by_case("note", "omp").begin()->second,
                  testing::ContainsRegex("busy|side by side|noisy|disagreed"));
      continue;
    }
    EXPECT_EQ(verdict, "wrong");
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(shell("opbench check").out, HasSubstr("wrong  eager/forward/float32/8/auto"));
    // A comparison shows a wrong decision that its base shares, and does not fail on it.
    const Ending compared = shell("opbench compare " + std::to_string(attempt + 1) +
                                  " $FAULTY --op eager --format json");
    EXPECT_EQ(compared.status, 0);
    if (compared.by_case("verdict", "omp").begin()->second == "wrong") {
      EXPECT_EQ(compared.by_case("waiver", "omp").begin()->second, "shared");
    }
    return;
  }
  GTEST_SKIP() << "the machine stayed busy";
}

TEST_F(RunCommand, TooFewCpusMakeADecisionInconclusive) {
  const std::string threads = std::to_string(ops::usable_cpus() + 1);
  const Ending run =
      shell("opbench run --lib $FAULTY --op eager --shape 8 --format json --threads " + threads);
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.by_case("note", "omp"), ElementsAre(Pair(_, HasSubstr("usable CPU"))));
}

TEST_F(RunCommand, AFaultyKernelCostsOnlyItsOwnCase) {
  const Ending run = shell(
      "opbench run --lib $FAULTY --op "
      "crashes,hangs,tires,overruns,scribbles,idle,chatters,miscounts,unready --shape 100"
      " --timeout 2s --format json");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.by_case("note"),
              ElementsAre(Pair(HasSubstr("chatters"), ""),
                          Pair("crashes/forward/float32/100/always", HasSubstr("SIGSEGV")),
                          Pair("crashes/forward/float32/100/auto", ""),
                          Pair("crashes/forward/float32/100/never", ""),
                          Pair(HasSubstr("hangs"), HasSubstr("timed out")),
                          Pair(HasSubstr("idle"), HasSubstr("wrong output: out[0]")),
                          Pair(HasSubstr("miscounts"), HasSubstr("wrong output")),
                          Pair(HasSubstr("miscounts"), HasSubstr("wrong output")),
                          Pair(HasSubstr("miscounts"), HasSubstr("wrong output")),
                          Pair(HasSubstr("overruns"), HasSubstr("wrote outside")),
                          Pair(HasSubstr("scribbles"), HasSubstr("changed input 0")),
                          Pair(HasSubstr("tires"), "enough"),
                          Pair(HasSubstr("unready"), HasSubstr("exception"))));
  EXPECT_THAT(run.err, HasSubstr("hello"));
}

TEST_F(RunCommand, BaselinesThatCannotServeAreSaidAloud) {
  const std::string run =
      "opbench run --op 'brittle,dr*,resh*' --shape 100 --format json --lib $V1";
  ASSERT_EQ(shell(run).status, 0);
  const Ending next =
      shell("FIXTURE_BREAK=1 opbench run --op '[bdr]*' --shape 100 --format json --lib $V2");
  EXPECT_EQ(next.status, 3);
  EXPECT_THAT(next.by_case("verdict"),
              ElementsAre(Pair(_, "inconclusive"), Pair(HasSubstr("dropped"), "missing"),
                          Pair(_, "inconclusive")));
  EXPECT_EQ(next.coverage(), "unchecked 3");
  EXPECT_THAT(next.by_case("note"),
              ElementsAre(Pair(_, HasSubstr("SIGABRT")), _, Pair(_, HasSubstr("not the same"))));
}

TEST_F(RunCommand, ASuiteSetsThresholdsByPattern) {
  folder.write("s.toml",
               "op = 'scale'\nshape = [784, 4096]\nthreshold = '100%'\n[thresholds]\n'*/784/*' = "
               "'10000%'\nscale = '1%'");
  const Ending run =
      shell("opbench run s.toml --lib $V1 >/dev/null; opbench run s.toml --lib $V2 --format json");
  EXPECT_THAT(run.by_case("verdict"),
              ElementsAre(Pair(HasSubstr("4096"), "slower"), Pair(HasSubstr("784"), "same")));
  EXPECT_THAT(run.err, HasSubstr("the threshold for \"scale\" matches no case"));
}

TEST_F(RunCommand, EveryRequestAndAlignmentIsCheckedAndTimed) {
  const Ending run = shell(
      "opbench run --op mul --dtype float16,int8,float64 --shape 1001 --mode never --format json"
      " --request inplace,add,null --alignment aligned,shifted,mixed");
  EXPECT_THAT(run.by_case("verdict"), AllOf(SizeIs(54), Each(Pair(_, "new"))));
}

TEST_F(RunCommand, WhatCannotRunHereIsSkippedWithTheReason) {
  const Ending run = shell("opbench run --lib $V1 --op cube --shape 8 --device cuda --format json");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.by_case("verdict"),
              ElementsAre(Pair("cube/forward/float32/8/auto/device=cuda", "skipped")));
}

TEST_F(RunCommand, NightlyListsTheAlignmentSuiteWhichIsSkippedWithoutAGpu) {
  EXPECT_EQ(shell("opbench list nightly > all; opbench list alignment | grep -cvxFf all").out,
            "0\n");
  const Ending run =
      shell("CUDA_VISIBLE_DEVICES= opbench run alignment --op relu --format json --require-gpu");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.by_case("note"), AllOf(SizeIs(198), Each(Pair(_, HasSubstr("no usable GPU")))));
}

TEST_F(RunCommand, ResultsSayWhichRouteRan) {
  const Ending run = shell(
      "opbench run --op add,div --pass forward --shape 40x50 --mode never --storage "
      "dense,csr,dense+row_sparse"
      " --density 10% --format json");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.by_case("route"),
              ElementsAre(Pair("add/forward/float32/40x50/never", "dense"),
                          Pair("add/forward/float32/40x50/never/storage=csr/density=0.1", "sparse"),
                          Pair(HasSubstr("dense+row_sparse"), "sparse"), Pair(_, "dense"),
                          Pair(_, "fallback"), Pair(_, "fallback")));
  EXPECT_THAT(shell("opbench check").out, HasSubstr("2 cases on the fallback"));
}

TEST_F(RunCommand, ABackEndIsNeverTimedUnderAnothersName) {
  const std::string run =
      "opbench run --op pow_mul_scalar --shape 99 --mode never --format json --backend "
      "onednn,unfused";
  const Ending wide = shell(run + " --dtype float64");
  EXPECT_THAT(wide.by_case("note"),
              ElementsAre(Pair(HasSubstr("onednn"), HasSubstr("only float32")), Pair(_, "")));
  EXPECT_THAT(wide.by_case("route"), ElementsAre(Pair(_, ""), Pair(_, "unfused")));
  EXPECT_THAT(shell("OPBENCH_ONEDNN=off " + run).by_case("note"),
              ElementsAre(Pair(_, "oneDNN is switched off"), _));
  const Ending plain = shell(run);
  EXPECT_EQ(plain.by_case("route").begin()->second,
            plain.by_case("note").begin()->second == "this build has no oneDNN" ? "" : "onednn");
}

TEST_F(RunCommand, ABadSparseCaseIsRefusedBeforeAnythingRuns) {
  const std::map<std::string, std::string> errors{
      {"--storage csr --shape 2x3x4", "csr needs two axes"},
      {"--storage csr --shape 8x8 --density 1.5", "a share from 0 to 1"}};
  for (const auto& [options, message] : errors) {
    const Ending run = shell("opbench run --op add " + options);
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr(message));
  }
  EXPECT_EQ(shell("opbench list accuracy --shape 784").status, 0);
}

TEST_F(RunCommand, AnOperatorThatDoesNotFitTheShapeIsSkippedUnlessItWasAskedFor) {
  const std::string flat = " nightly --shape 784 --dtype int8 --mode never --pass forward ";
  const Ending swept = shell("opbench run" + flat + "--op 's[pq]*' --format json");
  EXPECT_EQ(swept.status, 0) << swept.err;
  EXPECT_THAT(swept.by_case("note"),
              testing::Contains(Pair(HasSubstr("split"), HasSubstr("axis"))));
  EXPECT_EQ(shell("opbench list" + flat).status, 0);
  EXPECT_EQ(shell("opbench verify" + flat + "--op 's[pq]*'").status, 0);
  EXPECT_EQ(shell("opbench run" + flat + "--op split,sqrt").status, 2);
}

TEST_F(RunCommand, AnAttributeIsSetInAnyLetterCase) {
  folder.write("s.toml", "op = 'tiled'\nshape = 8\nset.K = 8");
  for (const char* options : {"", "--set K=8", "--set k=8,4 | head -1"}) {
    EXPECT_EQ(shell(std::string("opbench list s.toml --lib $FAULTY ") + options).out,
              "tiled/forward/float32/8/auto/K=8\n");
  }
  EXPECT_EQ(shell(": > s.toml; opbench run s.toml").status, 2);
}

TEST_F(RunCommand, ALimitOnFileSizeIsNamed) {
  const std::string run = " opbench run --lib $V1 --op steady --shape 8";
  const Ending fresh = shell("ulimit -f 40;" + run);
  EXPECT_EQ(fresh.status, 3);
  EXPECT_THAT(fresh.err, HasSubstr("a limit on file size was reached"));
  const Ending report = shell(run + " && ulimit -f 4 && opbench report --html page.html");
  EXPECT_EQ(report.status, 3);
  EXPECT_THAT(report.err, HasSubstr("cannot write page.html: File too large"));
}

TEST_F(RunCommand, ASparseKernelIsHeldToItsPattern) {
  EXPECT_THAT(shell("opbench run --lib $FAULTY --op unsorted --shape 9x9 --storage row_sparse "
                    "--density 0.5 --format json")
                  .by_case("note"),
              ElementsAre(Pair(
                  _, testing::ContainsRegex("output 0: row [0-9] at position 1 comes after"))));
}

TEST_F(RunCommand, AOneDnnThatDoesNotLoadIsAnError) {
  // The loader finds a file that has oneDNN's name but is not a library.
  const Ending run = shell(
      "for name in $(strings $BUILD/lib/opbench/libopbench_builtin.so | grep ^libdnnl); do"
      " echo > $name; done; LD_LIBRARY_PATH=. opbench run --op add --pass forward --shape 8"
      " --mode never --backend onednn --format json");
  if (run.by_case("note").begin()->second == "this build has no oneDNN")
    GTEST_SKIP() << "built without oneDNN";
  if (shell("ls libdnnl*").status != 0) GTEST_SKIP() << "oneDNN is loaded by its path";
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.by_case("note"), ElementsAre(Pair(_, HasSubstr("cannot be loaded"))));
}

TEST_F(RunCommand, GoogleBenchmarksVariablesChangeNothing) {
  const Ending run = shell(
      "BENCHMARK_FILTER=none BENCHMARK_REPETITIONS=3 BENCHMARK_LIST_TESTS=1 BENCHMARK_OUT=out"
      " OPBENCH_DB=other.db opbench run --lib $V1 --op cube --shape 8 --mode never && LC_ALL=C ls");
  EXPECT_THAT(run.out,
              AllOf(HasSubstr("1 new"), testing::EndsWith("\nother.db\nother.db.libraries\n"),
                    Not(HasSubstr("\x1b"))));
}

TEST_F(RunCommand, TheCommitIsRecorded) {
  const Ending run = shell(
      "git init -q . && git -c user.name=t -c user.email=t@example.org commit -q --allow-empty -m "
      "start &&"
      " git rev-parse HEAD > head && cp $V1 lib.so && opbench run --lib lib.so --op scale --shape "
      "8 --format json");
  EXPECT_EQ(run.json()["git_commit"].GetString() + std::string("\n"),
            results::contents(folder / "head"));
}

TEST_F(RunCommand, ADatabaseThatCannotBeWrittenBreaksTheRun) {
  EXPECT_EQ(shell("opbench run --op relu --db no/such/folder/x.db").status, 3);
}

TEST_F(RunCommand, IdleTimesHaveOneSpellingAndTheDefaultHasNone) {
  const std::string run =
      "opbench run --op relu --pass forward --shape 8 --mode never --format json";
  EXPECT_THAT(
      shell(run + " --idle '0ms,0.1 ms,100µs,1000us'").by_case("idle"),
      testing::ElementsAre(testing::Pair("relu/forward/float32/8/never", "0"),
                           testing::Pair("relu/forward/float32/8/never/idle=100us", "100us"),
                           testing::Pair("relu/forward/float32/8/never/idle=1ms", "1ms")));
  EXPECT_THAT(shell(run + " --idle 10").err, testing::HasSubstr("\"10\" is not an idle time"));
}

}  // namespace
}  // namespace opbench::harness
