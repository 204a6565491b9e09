// These tests run the program's GPU path on a fake driver whose clock is exact.

#include "harness/names.h"
#include "harness/pairing/engine.h"
#include "harness/testing/program.h"

namespace opbench::harness {
namespace {

using testing::_;
using testing::AllOf;
using testing::ContainsRegex;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::SizeIs;

class FakeGpu : public Program {
 protected:
  // $K1 and $K2 are the two versions of the kernels. $EMULATED is the catalog on the emulator.
  // `reasons` chooses among the versions of NVML.
  Ending on_gpu(const std::string& line, const std::string& reasons = "Event") const {
    return shell("export LD_LIBRARY_PATH=$BUILD/harness/fake_nvml/" + reasons +
                 ":$BUILD/harness/fake_driver; K1=$BUILD/harness/libfake_kernels_1.so; "
                 "K2=$BUILD/harness/libfake_kernels_2.so;"
                 " EMULATED=$BUILD/suites/libemulated.so; " +
                 line);
  }

  std::optional<double> stored(const std::string& sql) const {
    return Database(folder / "opbench.db", Database::Access::kRead).value<double>(sql);
  }
};

TEST_F(FakeGpu, TheTimeIsTheGpusAndIsShownBesideACopyAndThePenalties) {
  const Ending run = on_gpu(
      "opbench run --lib $K1 --op steady --shape 40000 --alignment aligned,shifted --cache "
      "warm,cold --require-gpu");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out,
              AllOf(ContainsRegex("float32 +40,000 +2 +32.0 +3% +\\+20.0%"),
                    ContainsRegex("float32 cold +40,000 +2 +16.0"), HasSubstr("Fake GPU")));
  EXPECT_NEAR(stored("SELECT min(time_ns) FROM timings").value(), 10000, 0.01);
  EXPECT_NEAR(stored("SELECT max(copy_share) FROM timings").value(), 0.032, 1e-6);
  EXPECT_NEAR(
      on_gpu("opbench check --format json").json()["gpu_summary"][0]["shifted_penalty"].GetDouble(),
      0.2, 1e-4);
}

TEST_F(FakeGpu, ASlowdownIsFoundAgainstTheArchivedBuild) {
  const std::string run = "opbench run --op slows,steady --shape 40000 --format json --lib ";
  on_gpu(run + "$K1");
  const Ending second = on_gpu("FAKE_GPU=fitful " + run + "$K2");
  EXPECT_EQ(second.status, 1);
  EXPECT_THAT(
      second.by_case("verdict"),
      ElementsAre(Pair("slows/forward/float32/40000/auto/device=cuda", "slower"), Pair(_, "same")));
  EXPECT_NEAR(stored("SELECT max(ratio) FROM verdicts").value(), 1.1, 1e-4);
}

TEST_F(FakeGpu, ACaseThatIsThrottledThroughoutIsInconclusiveAndNoBaseline) {
  const std::string run = "opbench run --op steady --shape 40000 --format json --lib $K1";
  const Ending hot = on_gpu("FAKE_GPU=throttled " + run);
  EXPECT_EQ(hot.status, 3);
  EXPECT_THAT(hot.by_case("verdict"), ElementsAre(Pair(_, "inconclusive")));
  EXPECT_THAT(hot.by_case("note"), ElementsAre(Pair(_, HasSubstr("throttled"))));
  EXPECT_THAT(on_gpu(run).by_case("verdict"), ElementsAre(Pair(_, "new")));
}

TEST_F(FakeGpu, AnOldNvmlSeesThrottlingAndOneThatLacksAFunctionCostsOnlyThat) {
  const std::string run =
      "FAKE_GPU=throttled opbench run --op steady --shape 40000 --format json --lib $K1";
  EXPECT_THAT(on_gpu(run, "Throttle").by_case("verdict"), ElementsAre(Pair(_, "inconclusive")));
  EXPECT_THAT(on_gpu(run, "Unknown").by_case("verdict"), ElementsAre(Pair(_, "new")));
  EXPECT_THAT(on_gpu("opbench doctor", "Unknown").out, HasSubstr("NVML"));
}

TEST_F(FakeGpu, AColdCallThatIsTimedAgainIsColdAgain) {
  EXPECT_EQ(on_gpu("FAKE_GPU=stalling opbench run --lib $K1 --op steady --shape 40000 --cache cold")
                .status,
            0);
  EXPECT_NEAR(stored("SELECT time_ns FROM timings").value(), 20000, 0.01);
}

TEST_F(FakeGpu, NoCommandNeedsTwoProcessesOnTheGpuAtOnce) {
  for (const std::string command :
       {"run --lib $K1 --op slows", "run --lib $K2 --op slows", "compare $K1 $K2 --op slows",
        "verify quick --lib $K1 --op slows", "sweep slows --lib $K1"}) {
    const Ending ending = on_gpu("FAKE_GPU=exclusive opbench " + command +
                                 " --shape 4000 --require-gpu --format json");
    EXPECT_THAT(ending.by_case("verdict"),
                ElementsAre(Pair(_, testing::AnyOf("new", "slower", "passed"))))
        << command;
  }
}

TEST_F(FakeGpu, KernelsForAnotherGpuFailWithTheFlagThatFixesThem) {
  const Ending run = on_gpu("opbench run --lib $K1 --op foreign --shape 4000");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.out, HasSubstr("-DCMAKE_CUDA_ARCHITECTURES"));
}

TEST_F(FakeGpu, AFaultCostsOnlyItsOwnCaseOrBaseline) {
  on_gpu("opbench run --lib $K1 --op decays --shape 4000");
  const Ending run = on_gpu(
      "FIXTURE_BREAK=1 opbench run --lib $K2 --op "
      "decays,faults,steady,idles,overruns,scribbles,waits --shape 4000 --format json");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.by_case("note"),
              ElementsAre(Pair(HasSubstr("decays"), ContainsRegex("baseline .* CUDA error")),
                          Pair(HasSubstr("faults"), "CUDA error: an illegal memory access"),
                          Pair(HasSubstr("idles"), HasSubstr("wrong output: out[0]")),
                          Pair(HasSubstr("overruns"), HasSubstr("wrote outside")),
                          Pair(HasSubstr("scribbles"), HasSubstr("changed input 0")),
                          Pair(HasSubstr("steady"), ""),
                          Pair(HasSubstr("waits"), HasSubstr("must only queue work"))));
  EXPECT_THAT(on_gpu("opbench verify quick --lib $K2 --op faults,steady --shape 99").out,
              HasSubstr("1 failed, 1 passed"));
}

TEST_F(FakeGpu, WorkOnAnotherStreamFailsItsCase) {
  for (const std::string command : {"run", "verify quick"}) {
    EXPECT_THAT(on_gpu("opbench " + command +
                       " --lib $K1 --op aside,steady,unjoined --shape 4000 --format json")
                    .by_case("note"),
                ElementsAre(Pair(_, HasSubstr("another stream")), Pair(_, ""),
                            Pair(_, HasSubstr("another stream"))));
  }
}

TEST_F(FakeGpu, AnEmptyStreamIsNeverTimed) {
  EXPECT_THAT(
      on_gpu("opbench run --lib $K1 --op refused,silent,unreferenced --shape 4000 --format json")
          .by_case("note"),
      ElementsAre(Pair(HasSubstr("refused"), "CUDA error: too many threads"),
                  Pair(HasSubstr("silent"), HasSubstr("it wrote nothing")), Pair(_, "")));
}

TEST_F(FakeGpu, ARequiredGpuThatFailsInALaterWorkerFailsItsCases) {
  for (const std::string command : {"run --op", "verify quick --op", "sweep"}) {
    const Ending ending = on_gpu("rm -rf first second; FAKE_GPU=failing opbench " + command +
                                 " steady --lib $K1 --shape 4000 --require-gpu --format json");
    EXPECT_EQ(ending.status, 3) << command;
    EXPECT_THAT(ending.by_case("verdict"), ElementsAre(Pair(_, "failed"))) << command;
  }
}

TEST_F(FakeGpu, ABaselineThatFaultsIsKept) {
  const std::string run = "opbench run --op decays --shape 4000 --format json --lib ";
  on_gpu(run + "$K1");
  EXPECT_THAT(on_gpu("FIXTURE_BREAK=1 " + run + "$K2").by_case("coverage"),
              ElementsAre(Pair(_, "unchecked")));
  EXPECT_THAT(on_gpu(run + "$K2").by_case("coverage"), ElementsAre(Pair(_, "compared")));
  EXPECT_EQ(stored("SELECT count(DISTINCT baseline_hash) FROM verdicts"), 1);
}

TEST_F(FakeGpu, TensorsThatDoNotFitAreSkipped) {
  EXPECT_THAT(
      on_gpu("opbench run --lib $K1 --op steady --shape 2^24 --format json").by_case("note"),
      ElementsAre(Pair(_, HasSubstr("no room"))));
}

TEST_F(FakeGpu, RequiringAGpuThatIsAbsentBreaksTheRunForGood) {
  const std::string run = "FAKE_GPU=absent opbench run --lib $K1 --op steady --shape 2^40";
  const Ending lenient = on_gpu(run + " --format json");
  EXPECT_EQ(lenient.status, 0);
  EXPECT_THAT(lenient.by_case("note"), ElementsAre(Pair(_, HasSubstr("no device"))));
  const Ending strict = on_gpu(run + " --require-gpu");
  EXPECT_EQ(strict.status, 3);
  EXPECT_THAT(strict.out, AllOf(testing::StartsWith("BROKEN  a GPU is required"),
                                HasSubstr("1 case is skipped")));
  EXPECT_EQ(on_gpu("opbench check").status, 3);
  EXPECT_EQ(on_gpu("FAKE_GPU=absent opbench verify --lib $K1 --op steady --require-gpu").status, 3);
  EXPECT_THAT(on_gpu("opbench run --lib $V1 --op cube --device cuda --require-gpu").out,
              HasSubstr("built without GPU kernels"));
}

TEST_F(FakeGpu, TheWholeCatalogPassesItsReferencesOnTheEmulator) {
  const Ending verify = on_gpu(
      "opbench verify --lib $EMULATED --device cuda --require-gpu --shape 1155 --request add "
      "--alignment mixed --format json");
  EXPECT_EQ(verify.status, 0);
  EXPECT_THAT(verify.by_case("verdict"), AllOf(SizeIs(testing::Gt(1200)), Each(Pair(_, "passed"))));
}

TEST_F(FakeGpu, ColumnsSeveralRowsAndMatricesPassTheirReferencesOnTheEmulator) {
  for (const std::string selection :
       {"--op 'mean,*softmax' --shape 2x70x3 --set axis=1", "--op layer_norm --shape 35x5",
        "--op matmul --shape 3x5x7"}) {
    const Ending verify = on_gpu(
        "opbench verify quick --lib $EMULATED --device cuda --dtype float16,float32 --request "
        "write,add --format json " +
        selection);
    EXPECT_THAT(verify.by_case("verdict"), AllOf(SizeIs(testing::Ge(8)), Each(Pair(_, "passed"))));
  }
}

TEST_F(FakeGpu, EveryRequestIsTimedAndTheRouteIsTheAlignmentClass) {
  const Ending run = on_gpu(
      "opbench run --lib $EMULATED --device cuda --op sub --pass forward --shape 4 --request "
      "inplace,add,null"
      " --alignment aligned,shifted,mixed --cache cold --format json");
  EXPECT_THAT(run.by_case("verdict"), AllOf(SizeIs(9), Each(Pair(_, "new"))));
  EXPECT_EQ(stored("SELECT count(*) FROM timings WHERE route = alignment"), 9);
}

}  // namespace
}  // namespace opbench::harness
