#include "harness/project/project.h"

#include "harness/testing/team.h"

namespace opbench::harness {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(ProjectFile, GivesEachSubjectItsOptions) {
  const auto subjects = parse_project(
      "\xEF\xBB\xBF[[subject]]\r\nProgram = 'out/b'\r\nargs = ['-n', 8]\r\nwith = 'data'\r\n"
      "[[subject]]\nname = 'ops'\nlib = 'l.so'\nsuite = 'nightly'\nbuild = 'make'\n",
      "p.toml");
  ASSERT_EQ(subjects.size(), 2U);
  EXPECT_EQ(subjects[0].options, (SubjectOptions{.option = "program",
                                                 .name = "b",
                                                 .with = {"data"},
                                                 .arguments = {"-n", "8"},
                                                 .is_of_project = true}));
  EXPECT_EQ(subjects[1].suite, "nightly");
  EXPECT_EQ(subjects[1].options.build, "make");
}

TEST(ProjectFile, AnErrorNamesTheLineAndTheFix) {
  for (const auto& [text, error] :
       {std::pair("", "has no [[subject]]"),
        {"[subject]\nprogram = 'b'", "p.toml:1: \"subject\" has no place here"},
        {"[[subject]]\nprogam = 'b'",
         "p.toml:2: key: \"progam\" is unknown; did you mean program?"},
        {"[[subject]]\nname = 'b'", "p.toml:1: name its file"},
        {"[[subject]]\nprogram = 'b'\nargs = '-n 8'", "p.toml:3: args: give a list"},
        {"[[subject]]\nprogram = 'b'\nlib = 'c'", "not both"},
        {"[[subject]]\nprogram = 'a/b'\n[[subject]]\nprogram = 'b'", "p.toml:3: another subject"},
        {"a.b.c.d.e.f.g.h.i = 1", "a key has over"}}) {
    const std::string file = text;
    EXPECT_THAT([&] { parse_project(file, "p.toml"); },
                ThrowsMessage<InputError>(HasSubstr(error)));
  }
}

class ProjectPrograms : public TeamPrograms {
 protected:
  // Both subjects have a case `f`. One is built from a source, and runs in a folder of its own.
  Ending in_project(const std::string& line) const {
    return team(R"sh(
      list() { printf '[[subject]]\nname = "%s"\nprogram = "%s"\n%s\n' "$@" >>opbench.toml; }
      mkdir sub; echo out.py >.gitignore; bench a.py f=1000; bench source f=1000 g=1000
      echo 'assert os.path.basename(os.getcwd()) == "sub"' >>source; touch sub/kept
      list one a.py; list two out.py 'build = "cp source out.py"
directory = "sub"'; commit
)sh" + line);
  }
};

TEST_F(ProjectPrograms, AllSubjectsAreOneRunWithOneVerdict) {
  const Ending ending = in_project(R"sh(
    night; sed -i '0,/spend(1000)/s//spend(2000)/' source; commit; (cd sub; night)
    ask 'SELECT run, planned_cases FROM runs'; ask 'SELECT run, library, verdict FROM verdicts WHERE run = 2 ORDER BY 2, 3'
    opbench report --junit ../junit.xml --html ../page.html; opbench runs | grep -c ' 3  '
    opbench run --name one >/dev/null; opbench check >/dev/null; echo $?
    opbench mute 'one: *' --reason no --until 2999-01-01 >/dev/null; opbench check >/dev/null; echo $?
    opbench accept 'two: f' --reason yes >/dev/null; opbench check >/dev/null; echo $?)sh");
  EXPECT_EQ(ending.out, "0 1 1,3 2,3\n2,one,same 2,two,same 2,two,slower\n2\n1\n1\n0\n")
      << ending.err << said();
  EXPECT_THAT(said(), AllOf(HasSubstr("two: f"), HasSubstr("--name two --baseline")));
  EXPECT_THAT(results::contents(folder / "junit.xml"), HasSubstr(R"(tests="4" failures="1")"));
}

TEST_F(ProjectPrograms, AFilterMayNameItsSubject) {
  EXPECT_EQ(in_project("cp source out.py; opbench list --filter 'two: f'; opbench list --filter "
                       "'one: *' --filter 'two: g'")
                .out,
            "f\none: f\ntwo: g\n");
}

TEST_F(ProjectPrograms, ADroppedSubjectIsMissingUntilATrailerApprovesIt) {
  const Ending ending = in_project(R"sh(
    night; rm opbench.toml; list one a.py; list three b.py; bench b.py h=1000; commit
    night; night --baseline HEAD~ --db ../first.db; grep -c '2 cases unchecked: the project no longer lists two' ../said
    commit -m 'Opbench-Accept: two: [fg]'
    night --baseline HEAD~2 --db ../second.db; night; night
    ask 'SELECT count(*) FROM subjects WHERE run = 4')sh");
  EXPECT_EQ(ending.out, "0 3 3 1\n0 0 0 2\n") << ending.err << said();
}

TEST_F(ProjectPrograms, ABaseIsBuiltAsItsOwnFileSays) {
  const Ending ending = in_project(R"sh(
    sed -i 's/cp source out.py/sed s,1000,2000, source >out.py/' opbench.toml; commit
    night --baseline HEAD~; command=$(grep -m1 -- --baseline ../said)
    rm -r opbench.db*; eval "$command" 2>/dev/null | head -1 | cut -d. -f1)sh");
  EXPECT_EQ(ending.out, "1 FAIL  1 slowdown\n") << ending.err << said();
}

TEST_F(ProjectPrograms, ABuildThatFailsBreaksTheRunAndTheCheck) {
  const Ending ending = in_project("night; rm source; night; opbench check 2>/dev/null; echo $?");
  EXPECT_EQ(ending.out, "0 3 3\n");
  EXPECT_THAT(said(), HasSubstr("the build of two exited with status 1: cp: "));
}

TEST_F(ProjectPrograms, AFileThatTheBuildNoLongerMakesIsNotTimed) {
  const Ending ending = team(R"sh(
    printf '[[subject]]\nlib = "old.so"\nbuild = "cp -n %s $(cat target)"\n' "$V1" >opbench.toml
    echo old.so >target; night --op steady --shape 8
    echo new.so >target; night --op steady --shape 8; echo *.so*)sh");
  EXPECT_EQ(ending.out, "0 3 new.so old.so\n");
  EXPECT_THAT(said(), HasSubstr("does not make old.so"));
}

TEST_F(ProjectPrograms, ShardsOfAProjectMergeIntoOneRun) {
  const Ending ending = in_project(R"sh(
    night; for n in 1 2; do cp opbench.db ../$n.db; cp -r opbench.db.libraries ../$n.db.libraries; done
    bench a.py f=2000; commit
    for n in 1 2; do opbench run --shard $n/2 --label night --db ../$n.db >/dev/null 2>&1; done
    opbench merge ../1.db ../2.db >/dev/null; opbench check --label night | head -1
    night --resume; ask 'SELECT run, planned_cases FROM runs')sh");
  EXPECT_THAT(ending.out,
              AllOf(HasSubstr("FAIL  1 slowdown in 3 cases"), HasSubstr("\n1 1,3 2,3 3,3\n")))
      << ending.err;
}

TEST_F(ProjectPrograms, ARepeatedProgramIsNeverDropped) {
  const Ending ending = team(R"sh(
    SUBJECT='--program a.py --program b.py'; bench a.py f=1000; bench b.py g=1000; night
    bench a.py f=2000; night; night --filter g; night --filter none
    opbench sweep f $SUBJECT; echo $?)sh");
  EXPECT_EQ(ending.out, "0 1 0 2 2\n");
}

}  // namespace
}  // namespace opbench::harness
