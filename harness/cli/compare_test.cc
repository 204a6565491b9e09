#include <cmath>

#include <fmt/format.h>

#include "harness/testing/program.h"

namespace opbench::harness {
namespace {

using testing::_;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

using CompareCommand = Program;

TEST_F(CompareCommand, TwoLibrariesArePairedAndOneSidedCasesListed) {
  const Ending ending = shell(
      "opbench compare $V1 $V2 --op scale,steady,dropped,added --shape 4096 --threshold 100% "
      "--format json");
  EXPECT_EQ(ending.status, 3);
  EXPECT_THAT(ending.by_case("verdict"),
              ElementsAre(Pair(HasSubstr("added"), "new"), Pair(HasSubstr("dropped"), "missing"),
                          Pair(HasSubstr("scale"), "slower"), Pair(HasSubstr("steady"), "same")));
  const rapidjson::Document json = ending.json();
  double product = 1;
  for (const auto& entry : json["cases"].GetArray())
    product *= entry["ratio"].IsNull() ? 1 : entry["ratio"].GetDouble();
  EXPECT_NEAR(json["geomean"].GetDouble(), std::sqrt(product), 1e-3);
  EXPECT_LE(json["geomean_low"].GetDouble(), json["geomean"].GetDouble());
  EXPECT_THAT(shell("opbench check").out,
              AllOf(HasSubstr("Geometric mean of 2 ratios"), HasSubstr("opbench compare "),
                    HasSubstr("only the base has it"), HasSubstr("only the candidate has it")));
  // The comparison left no baseline.
  EXPECT_THAT(shell("opbench run --lib $V2 --op scale,added --shape 4096").out, HasSubstr("2 new"));
}

TEST_F(CompareCommand, StoredRunsBringTheirCasesAndTheirArchivedBuilds) {
  const std::string run = "opbench run --op scale,steady --shape 100,4096 --threshold 10000% ";
  shell("cp $V1 lib.so; " + run + "--lib lib.so --label before; cp $V2 lib.so; " + run +
        "--lib lib.so; rm lib.so");
  const std::string narrowed = " --op scale --shape 4096 --threshold 100% --format json";
  const Ending paired = shell("opbench compare 2 before" + narrowed);
  EXPECT_THAT(paired.by_case("verdict"), ElementsAre(Pair(_, "faster")));
  EXPECT_THAT(paired.by_case("evidence"), ElementsAre(Pair(_, "paired")));
  EXPECT_THAT(shell("opbench compare 1 $V2 --threshold 10000% --all").out,
              AllOf(HasSubstr("no slowdown in 4 cases"), HasSubstr("added/forward")));

  const Ending stored = shell("rm -r opbench.db.libraries; opbench compare 1 2" + narrowed);
  EXPECT_THAT(stored.by_case("evidence"), ElementsAre(Pair(_, "history")));
  EXPECT_THAT(stored.by_case("note"), ElementsAre(Pair(_, HasSubstr("is missing"))));
}

TEST_F(CompareCommand, BuildsWithTheirOwnCopiesOfASharedLibraryDoNotShareAProcess) {
  const Ending ending = shell(
      "for v in 1 2; do mkdir $v; cp $BUILD/harness/liblinked.so $BUILD/harness/helper_$v/*.so $v; "
      "done;"
      " opbench compare 1/liblinked.so 2/liblinked.so --shape 8 --threshold 100% --format json");
  EXPECT_THAT(ending.by_case("evidence"), ElementsAre(Pair(_, "processes")));
  EXPECT_THAT(ending.by_case("verdict"), ElementsAre(Pair(_, "slower")));
}

TEST_F(CompareCommand, ASavedBuildWhoseRunpathPointsAtTheNewOneIsNotComparedWithItself) {
  const std::string compare =
      "opbench compare saved/libpinned.so $BUILD/harness/libpinned.so"
      " --shape 8 --threshold 100% --format json";
  const Ending alone = shell("mkdir saved; cp $BUILD/harness/libpinned.so saved; " + compare);
  EXPECT_EQ(alone.coverage(), "unchecked 1");
  EXPECT_THAT(alone.by_case("note"), ElementsAre(Pair(_, HasSubstr("both sides load"))));
  const Ending whole = shell("cp $BUILD/harness/helper_1/libhelper.so saved; " + compare);
  EXPECT_THAT(whole.by_case("verdict"), ElementsAre(Pair(_, "slower")));
}

TEST_F(CompareCommand, ResultFilesAndImportedRunsAreComparedUnpaired) {
  const auto write = [&](const std::string& file, const std::map<std::string, double>& times) {
    std::string rows;
    for (const auto& [name, ns] : times) {
      for (int i = 0; i < 5; ++i) {
        rows += fmt::format(R"({{"name": "{}", "repetition_index": {}, "real_time": {}}},)", name,
                            i, ns + i);
      }
    }
    folder.write(file, R"({"benchmarks": [)" + rows + "]}");
  };
  write("a.json", {{"gone", 500}, {"little", 500}, {"much", 500}, {"steady", 500}});
  write("b.json", {{"come", 500}, {"little", 540}, {"much", 600}, {"steady", 505}});
  for (const char* line : {"opbench compare a.json b.json",
                           "opbench import a.json --label a >&2; opbench import b.json --label b "
                           ">&2; opbench compare a b"}) {
    const Ending ending = shell(line + std::string(" --no-strict --format json"));
    EXPECT_EQ(ending.status, 1) << ending.err;
    EXPECT_THAT(
        ending.by_case("verdict"),
        ElementsAre(Pair("come", "new"), Pair("gone", "missing"), Pair("little", "inconclusive"),
                    Pair("much", "slower"), Pair("steady", "same")));
    EXPECT_EQ(ending.by_case("evidence")["much"], "unpaired");
  }
  EXPECT_THAT(shell("opbench compare a.json b.json --filter steady").out,
              testing::StartsWith("PASS, but the evidence is unpaired"));
  EXPECT_THAT(shell("opbench compare a.json $V1").err, HasSubstr("no build to time"));
}

TEST_F(CompareCommand, AFilterNarrowsALibrarysSuite) {
  EXPECT_EQ(
      shell("opbench list --filter 'RELU/forward/float32/*/never' --shape 8,9 --filter '*/x'").out,
      "relu/forward/float32/8/never\nrelu/forward/float32/9/never\n");
  EXPECT_THAT(shell("opbench list --filter relu").err, HasSubstr("the filter matches no case"));
  shell("opbench run --lib $V1 --op scale,steady --shape 8");
  // What the filter leaves out has not vanished.
  EXPECT_EQ(shell("opbench run --lib $V1 --shape 8 --filter 'steady/*' --format json").coverage(),
            "compared 1");
}

TEST_F(CompareCommand, AliasesAndAttributesSelectFromStoredRuns) {
  shell("opbench run --op add,mul_scalar --set scalar=2,7 --pass forward --shape 8 --mode never");
  const auto selected = [&](const std::string& selectors) {
    return shell("opbench compare 1 1 --format json " + selectors).by_case("op");
  };
  EXPECT_THAT(selected("--op elemwise_add"), ElementsAre(Pair(_, "add")));
  EXPECT_THAT(selected("--set scalar=7"), ElementsAre(Pair(HasSubstr("scalar=7"), _)));
  EXPECT_THAT(selected("--set Scalar=2"),
              ElementsAre(Pair(testing::EndsWith("never"), "mul_scalar")));
}

}  // namespace
}  // namespace opbench::harness
