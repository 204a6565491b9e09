// The model test plays made-up graphs. These tests show that git is asked the right questions.

#include "harness/names.h"
#include "harness/testing/team.h"

namespace opbench::harness {
namespace {

using testing::HasSubstr;

class BranchPrograms : public TeamPrograms {
 protected:
  // Main has one commit, with one run.
  std::string after_first_night(const std::string& line) const {
    const Ending ending =
        team("SUBJECT='--program b.py'; bench b.py f=1000; commit; night >/dev/null\n" + line);
    EXPECT_EQ(ending.status, 0) << ending.err << said();
    return trim(ending.out);
  }
};

TEST_F(BranchPrograms, AGainOrAnAcceptanceHoldsOnlyForItsDescendants) {
  EXPECT_EQ(after_first_night(R"sh(
    git checkout -qb fast; bench b.py f=500; commit; night
    git checkout -qb release main; bench b.py f=2000; commit; night
    git checkout -q main; opbench check >/dev/null; printf '%s ' $?
    git checkout -q release; opbench accept '*' --reason old >/dev/null; night
    git checkout -q main; night
    bench b.py f=1500; commit; night
    git merge -q -s ours fast -m Merge; bench b.py f=1000; commit; night
    ask 'SELECT opened_run, opened_branch, closed_by FROM findings ORDER BY 1')sh"),
            "0 1 0 0 0 1 1 3,release,accepted 6,main,");
}

TEST_F(BranchPrograms, UncommittedChangesAndCopiesAreJudgedAndMoveNothing) {
  EXPECT_EQ(after_first_night(R"sh(
    bench b.py f=500; night; cp b.py ../b.py
    bench b.py f=2000; night; opbench accept '*' --reason try >/dev/null 2>&1
    git checkout -q b.py; SUBJECT='--program ../b.py' night
    SUBJECT='--program b.py'; night
    bench b.py f=2000; commit; night
    ask 'SELECT git_commit NOT NULL, git_dirty FROM runs WHERE run IN (2, 4)')sh"),
            "0 1 0 0 1 1,1 0,");
}

TEST_F(BranchPrograms, ABuildOfAnotherCommitDoesNotCountForThisOne) {
  EXPECT_EQ(trim(team(R"sh(
    SUBJECT='--program out/b.py'; mkdir out; echo out >.gitignore; commit
    bench out/b.py f=1000; night
    git checkout -qb fast; commit; bench out/b.py f=500; night
    git checkout -q main; night; grep -c 'does not count' ../said
    bench out/b.py f=1000; night)sh")
                     .out),
            "0 0 0 1\n0");
}

TEST_F(BranchPrograms, ARewrittenOrShallowLineGoesOn) {
  EXPECT_EQ(after_first_night(R"sh(
    bench b.py f=2000; commit --amend; night
    bench b.py f=1000; commit; night
    git checkout -qb fast; bench b.py f=500; commit; night
    git checkout -q main; commit; commit
    shallow() { rm -rf ../clone; git clone -q --depth=1 "file://$PWD" ../clone; (cd ../clone; night --db ../repo/opbench.db); }
    shallow
    bench b.py f=2000; commit; commit; shallow)sh"),
            "1 0 0 0 1");
  EXPECT_THAT(said(), HasSubstr("so run 5 is taken for one; the clone is shallow"));
}

TEST_F(BranchPrograms, ATrailerSurvivesASquashAndIsSpentOnce) {
  EXPECT_EQ(after_first_night(R"sh(
    git checkout -qb topic; bench b.py f=2000; commit -m 'It is exact now.' -m 'Opbench-Accept: f'; commit
    opbench compare git:main b.py --db ../other.db >/dev/null 2>&1; printf '%s ' $?
    git checkout -q main; git merge -q --squash topic >/dev/null; git commit -q --no-edit; commit; night
    bench b.py f=4000; commit; night
    commit -m 'opbench-accept: *'; git revert --no-edit HEAD >/dev/null || git commit -q --allow-empty -m "This reverts commit $(git rev-parse HEAD)."
    night; ask "SELECT who, run, reason LIKE '%exact%' FROM acceptances")sh"),
            "0 0 1 1 a team,2,1");
}

TEST_F(BranchPrograms, ARenamedCaseKeepsItsBaselineAndHistory) {
  EXPECT_EQ(after_first_night(R"sh(
    bench b.py g=1000; commit; night
    bench b.py g=2000; commit; night
    bench b.py x=2000 y=2000; commit; night
    opbench rename g x >/dev/null 2>&1; night
    bench b.py x=1000 y=2000; commit; night
    opbench check >/dev/null; printf '%s ' $?
    opbench history x --format csv | tail -n +2 | wc -l)sh"),
            "0 1 3 1 0 0 6");
  EXPECT_THAT(team("opbench rename x z").err, HasSubstr("`opbench run` it first"));
}

TEST_F(BranchPrograms, PastCommitsAreFilledInInTheirOrder) {
  EXPECT_EQ(trim(team(R"sh(
    SUBJECT='--program b.py'; commit
    for ns in 1000 1000 2000 2000; do bench b.py f=$ns; commit; done
    night; night --commits HEAD~4..HEAD; grep -c 'already' ../said
    opbench history '*' --format csv | sed -n 's/.*",\([0-9]*\),20.*/\1/p' | xargs
    night; git worktree list | wc -l)sh")
                     .out),
            "0 1 1\n2 3 4 1\n1 1");
  EXPECT_THAT(team("opbench run --program b.py --commits main").err, HasSubstr("is no range"));
}

}  // namespace
}  // namespace opbench::harness
