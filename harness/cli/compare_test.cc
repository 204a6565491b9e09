#include <cmath>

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
  EXPECT_EQ(ending.status, 1);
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
              AllOf(HasSubstr("4 same"), HasSubstr("added/forward")));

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
