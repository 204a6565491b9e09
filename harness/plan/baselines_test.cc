// No accident moves a baseline or ends in a bare PASS.

#include "harness/names.h"
#include "harness/pairing/engine.h"
#include "harness/testing/program.h"
#include "results/gate/imports.h"

namespace opbench::harness {
namespace {

using testing::_;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::StartsWith;

class FailsClosed : public Program {
 protected:
  // Noise can neither hide the fixtures' tenfold slowdown nor reach this threshold.
  static std::string night(const std::string& options) {
    return " opbench run --shape 4096 --threshold 100% " + options;
  }

  Ending json(const std::string& options, const std::string& before = "") const {
    return shell(before + night(options + " --format json"));
  }
};

TEST_F(FailsClosed, ABaselineThatIsKilledIsTriedAgainAndNeverReplaced) {
  json("--op fragile --lib $V1");
  const Ending broken = json("--op fragile --lib $V2", "touch always;");
  EXPECT_EQ(broken.status, 3);
  EXPECT_EQ(broken.coverage(), "unchecked 1");
  EXPECT_THAT(broken.by_case("note"), ElementsAre(Pair(_, HasSubstr("SIGKILL"))));
  EXPECT_THAT(broken.by_case("mend"), ElementsAre(Pair(_, HasSubstr("opbench accept"))));
  EXPECT_THAT(shell("opbench check --no-strict").out, StartsWith("PASS, but 1 case is unchecked"));
  EXPECT_EQ(shell("opbench check").status, 3);

  const Ending retried = json("--op fragile --lib $V2", "mv always once;");
  EXPECT_FALSE(exists(folder / "once"));
  EXPECT_THAT(retried.by_case("verdict"), ElementsAre(Pair(_, "slower")));
  EXPECT_EQ(retried.coverage(), "compared 1");
}

TEST_F(FailsClosed, ARedCaseStaysRedUntilItIsMeasuredAsFixed) {
  const std::string both = "--op scale,fragile --lib ";
  json(both + "$V1");
  ASSERT_EQ(json(both + "$V2").status, 1);

  const Ending broken = json("--op fragile --lib $V2 --no-strict", "touch always;");
  EXPECT_EQ(broken.status, 1);
  EXPECT_EQ(broken.coverage(), "unchecked 1");

  // The muted case goes last.
  const Ending hurried =
      json(both + "$V2 --budget 0.001ms",
           "opbench mute 'scale/*' --reason later --until 2999-01-01 >/dev/null;");
  EXPECT_THAT(hurried.by_case("gap"),
              ElementsAre(Pair(HasSubstr("fragile"), "baseline"), Pair(_, "budget")));
  EXPECT_THAT(hurried.by_case("verdict"), Each(Pair(_, "slower")));

  const Ending fixed = shell("rm always;" + night(both + "$V1"));
  EXPECT_EQ(fixed.status, 0);
  EXPECT_THAT(fixed.out, StartsWith("PASS  no slowdown in 2 cases."));
}

TEST_F(FailsClosed, ACaseThatVanishesOrIsSkippedIsUncheckedUntilThatIsAccepted) {
  const std::string cases = "--op '[do]*' --lib ";
  json(cases + "$V1");
  for (int time = 0; time < 2; ++time) {
    const Ending gone = json(cases + "$V2", "FIXTURE_SKIP=1");
    EXPECT_EQ(gone.status, 3);
    EXPECT_THAT(gone.by_case("gap"), ElementsAre(Pair(HasSubstr("dropped"), "vanished"),
                                                 Pair(HasSubstr("optional"), "skip")));
  }
  EXPECT_EQ(shell("opbench accept '*' --reason retired && opbench check").status, 0);
  EXPECT_EQ(json(cases + "$V2", "FIXTURE_SKIP=1").coverage(), "skipped 1");
  EXPECT_THAT(shell("opbench check").out, StartsWith("PASS, but 1 case is skipped"));
  // Both have kept their baselines.
  EXPECT_EQ(json(cases + "$V1").coverage(), "compared 2");
}

TEST_F(FailsClosed, WhatABudgetLeavesOutIsSaidAndDoesNotFail) {
  const std::string cases = "--op steady --lib $V1 --shape 1,2 --budget 0.001ms";
  const Ending first = json(cases);
  EXPECT_EQ(first.status, 0);
  EXPECT_EQ(first.coverage(), "new 1, skipped 2");
  const Ending second = json(cases);
  EXPECT_EQ(second.status, 0);
  EXPECT_EQ(second.coverage(), "new 1, unchecked 1, skipped 1");
  EXPECT_EQ(shell("opbench accept '*' --reason 'nothing was measured'").status, 2);
}

TEST_F(FailsClosed, ALostDatabaseDoesNotStartAfreshInSilence) {
  json("--op scale --lib $V1");
  const Ending empty = json("--op scale --lib $V2", ": > opbench.db;");
  EXPECT_EQ(empty.status, 2);
  EXPECT_THAT(empty.err, HasSubstr("its history was lost"));
  EXPECT_EQ(shell("opbench sweep steady --lib $V2").status, 2);

  for (const char* before : {"rm opbench.db;", ""}) {
    const Ending lost = json("--op scale --lib $V2", before);
    EXPECT_EQ(lost.status, 3);
    EXPECT_THAT(lost.err, AllOf(HasSubstr("baselines were lost"), HasSubstr("`opbench prune")));
  }
  EXPECT_THAT(shell(night("--op scale --lib $V2 --no-strict")).out,
              StartsWith("PASS, but 1 case is unchecked"));
  EXPECT_EQ(json("--op scale --lib $V2").status, 3);
}

TEST_F(FailsClosed, ARunFromASubfolderDoesNotStartAfresh) {
  json("--op scale --lib $V1");
  const Ending refused = json("--op scale --lib $V2", "mkdir sub; cd sub;");
  EXPECT_EQ(refused.status, 3);
  EXPECT_THAT(refused.err, HasSubstr("`--db ../opbench.db`"));
  EXPECT_TRUE(is_empty(folder / "sub"));
  EXPECT_EQ(json("--op scale --lib $V2 --db ../opbench.db", "cd sub;").status, 1);
}

TEST_F(FailsClosed, AnotherDatabasesSpeedUpDoesNotReplaceABetterBaseline) {
  json("--op scale --lib $V1");
  // Their first build is $V2 with an extra byte. The test writes their speed-up in with SQL.
  json("--op scale --lib theirs.so --db theirs.db", "cp $V2 theirs.so; echo >> theirs.so;");
  json("--op scale --lib $V2 --db theirs.db");
  open_database(folder / "theirs.db", Database::Access::kUpdate)
      .script(
          "UPDATE result SET verdict = 'faster', ratio = 0.5 WHERE run_id = 2;"
          "INSERT INTO baseline VALUES (NULL, 1, 1, 2, 2, 'faster')");
  EXPECT_THAT(shell("opbench merge theirs.db >/dev/null; opbench check").out,
              StartsWith("BROKEN  1 case is unchecked"));
  EXPECT_THAT(json("--op scale --lib $V2").by_case("verdict"), ElementsAre(Pair(_, "slower")));
}

TEST_F(FailsClosed, AutosTimeIsGatedWhenItTakesOtherThreads) {
  const std::string cases = "--op chooser --mode auto --threads 2 --lib ";
  json(cases + "$V1");
  const Ending slower = json(cases + "$V2");
  EXPECT_EQ(slower.status, 1);
  EXPECT_THAT(slower.by_case("evidence"), ElementsAre(Pair(_, "paired")));
  EXPECT_THAT(slower.by_case("note"),
              ElementsAre(Pair(_, StartsWith("it took 1 thread, and its baseline 2"))));
}

TEST_F(FailsClosed, ATeamOfOneIsStoredAsOneAndJudgesNoDecision) {
  for (const char* setting : {"OMP_MAX_ACTIVE_LEVELS=0", "OMP_THREAD_LIMIT=1"}) {
    const Ending ending = json("--op sigmoid --pass forward --threads 2", setting);
    const rapidjson::Document document = ending.json();
    for (const auto& entry : document["cases"].GetArray())
      EXPECT_EQ(entry["threads_used"].GetInt(), 1) << setting;
    EXPECT_THAT(ending.by_case("note", "omp"),
                ElementsAre(Pair(_, HasSubstr("the same number of threads"))));
  }
  EXPECT_THAT(shell("opbench check").out,
              StartsWith("PASS, but 1 OpenMP decision is inconclusive"));
}

TEST_F(FailsClosed, ResumeSeesAChangedSharedLibrary) {
  const std::string resume = night("--lib liblinked.so --resume");
  shell("cp $BUILD/harness/liblinked.so $BUILD/harness/helper_1/libhelper.so .;" + resume);
  EXPECT_THAT(shell(resume).err, HasSubstr("finished already"));
  open_database(folder / "opbench.db", Database::Access::kUpdate)
      .script("UPDATE run SET finished = NULL");
  const Ending refused = shell("cp $BUILD/harness/helper_2/libhelper.so .;" + resume);
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("libhelper.so changed"));
  open_database(folder / "opbench.db", Database::Access::kUpdate)
      .script("UPDATE run SET finished = started");
  EXPECT_THAT(shell(resume + " --threshold 10000%").out, HasSubstr("Run 2"));
}

}  // namespace
}  // namespace opbench::harness
