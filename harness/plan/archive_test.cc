
#include "harness/names.h"
#include "harness/pairing/engine.h"
#include "harness/testing/program.h"
#include "results/gate/imports.h"

namespace opbench::harness {
namespace {

using testing::_;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

class BlindSpots : public Program {
 protected:
  Ending run(const std::string& options) const {
    return shell("opbench run --shape 4096 --format json --threshold 100% " + options);
  }

  // On a busy machine history withholds its verdict, so only the unit tests check the verdict.
  static void expect_history(const Ending& ending, const std::string& reason) {
    EXPECT_THAT(ending.by_case("evidence"), ElementsAre(Pair(_, "history")));
    EXPECT_THAT(ending.by_case("note"), ElementsAre(Pair(_, HasSubstr(reason))));
    EXPECT_THAT(ending.err, HasSubstr(reason));
  }

  void change_database(const std::string& sql) const {
    open_database(folder / "opbench.db", Database::Access::kUpdate).script(sql);
  }
};

TEST_F(BlindSpots, ADamagedOrMissingArchiveIsNeverLoadedAndAcceptEndsIt) {
  run("--op scale --lib $V1");
  shell("for f in opbench.db.libraries/*; do echo >> $f; done");
  expect_history(run("--op scale --lib $V2"), "is damaged");
  shell("rm -r opbench.db.libraries");
  expect_history(run("--op scale --lib $V2"), "is missing");
  EXPECT_THAT(shell("opbench check").out, HasSubstr("1 case is unchecked"));
  EXPECT_EQ(shell("opbench check --strict").status, 3);
  EXPECT_EQ(shell("opbench accept '*' --reason 'the cache was lost'").status, 0);
  EXPECT_THAT(run("--op scale --lib $V2").by_case("evidence"), ElementsAre(Pair(_, "paired")));
}

TEST_F(BlindSpots, HistoryAloneMovesNoBaseline) {
  run("--op scale --lib $V2");
  shell("mv opbench.db.libraries away");
  expect_history(run("--op scale --lib $V1"), "is missing");
  shell("mv away/* opbench.db.libraries");
  run("--op scale --lib $V2");
  EXPECT_EQ(
      shell("opbench query 'SELECT count(DISTINCT baseline_hash) n FROM verdicts' --format csv")
          .out,
      "n\n1\n");
}

TEST_F(BlindSpots, AnotherArchitecturesBuildIsNotLoaded) {
  run("--op scale --lib $V1");
  std::string bytes = results::contents(kVersion1);
  bytes[18] = '\xf3';  // The ELF header now says RISC-V.
  const std::string hash = results::hash_file(folder.write("foreign", bytes));
  folder.write("opbench.db.libraries/" + hash + ".so", bytes);
  change_database("UPDATE build SET hash = '" + hash + "'");
  expect_history(run("--op scale --lib $V2"), "another architecture");
}

TEST_F(BlindSpots, SomeoneElsesBuildIsLoadedOnlyWhenAskedFor) {
  run("--op brittle --lib $V1");
  change_database("UPDATE build_owner SET account = 'someone else'");
  // Had the baseline run, it would have aborted.
  const std::string again =
      "FIXTURE_BREAK=1 opbench run --op brittle --shape 4096 --format json --lib $V2";
  EXPECT_THAT(shell(again).by_case("note"), ElementsAre(Pair(_, HasSubstr("--trust-archive"))));
  EXPECT_THAT(shell("opbench compare $V2 1").err, HasSubstr("--trust-archive"));
  EXPECT_THAT(shell(again + " --trust-archive").by_case("note"),
              ElementsAre(Pair(_, HasSubstr("SIGABRT"))));
}

TEST_F(BlindSpots, ALibrarysOwnSharedLibraryIsArchivedAndPaired) {
  shell("cp $BUILD/harness/liblinked.so $BUILD/harness/helper_1/libhelper.so .");
  EXPECT_THAT(run("--lib liblinked.so").out, HasSubstr(R"("name": "libhelper.so")"));
  EXPECT_THAT(run("--lib liblinked.so").by_case("evidence"), ElementsAre(Pair(_, "paired")));
  shell("cp $BUILD/harness/helper_2/libhelper.so .");
  const Ending slower = run("--lib liblinked.so");
  EXPECT_THAT(slower.by_case("verdict"), ElementsAre(Pair(_, "slower")));
  EXPECT_THAT(slower.by_case("evidence"), ElementsAre(Pair(_, "processes")));
  EXPECT_EQ(slower.coverage(), "compared 1");
}

// Earlier releases archived only the operator library itself.
TEST_F(BlindSpots, AChangedSharedLibraryThatWasNotArchivedIsNamed) {
  shell("cp $BUILD/harness/liblinked.so $BUILD/harness/helper_1/libhelper.so .");
  run("--lib liblinked.so");
  change_database("UPDATE build SET hash = '" + results::hash_file(folder / "liblinked.so") + "'");
  EXPECT_EQ(run("--lib liblinked.so").coverage(), "compared 1");
  shell("cp $BUILD/harness/helper_2/libhelper.so .");
  expect_history(run("--lib liblinked.so"), "libhelper.so changed since run");
}

}  // namespace
}  // namespace opbench::harness
