#include "harness/testing/program.h"

namespace opbench::harness {
namespace {

using testing::HasSubstr;

class Bisect : public Program {
 protected:
  // Makes a commit for each word, tagged c1, c2 and so on. V1 builds a fast library, V2 a slow one,
  // and other words do not build. The checkout then gets uncommitted changes of every kind.
  void make_history(const std::string& words) {
    ASSERT_EQ(
        shell("mkdir tmp 'my repo'; cd 'my repo'; git init -q .; n=0; for word in " + words +
              "; do n=$((n + 1)); echo \"cp \\$$word lib.so # $n\" > build.sh; git add build.sh;"
              " git -c user.name=t -c user.email=t@example.org commit -qm \"step $n\"; git tag "
              "c$n; done;"
              " echo staged > staged; git add staged; echo exit 1 > build.sh; echo mine > lib.so")
            .status,
        0);
    before_ = state();
  }

  std::string state() const {
    return shell(
               "ls tmp; cd 'my repo'; git status -sb; git worktree list; git for-each-ref; git "
               "reflog; ls .git | grep -v packed-refs; cksum *")
        .out;
  }

  // `line` follows the options.
  Ending bisect(const std::string& line) const {
    Ending ending = shell(
        "export V1 V2 TMPDIR=$PWD/tmp; cd 'my repo'; opbench bisect scale/forward/float32/4096/auto"
        " --good c1 --bad HEAD --build 'sh build.sh' --lib lib.so --threshold 100% " +
        line);
    EXPECT_EQ(state(), before_);
    return ending;
  }

 private:
  std::string before_;
};

TEST_F(Bisect, NamesTheFirstSlowCommitPastThoseThatDoNotBuild) {
  make_history("V1 V1 BROKEN BROKEN V1 V2 V2");
  const Ending ending = bisect("");
  EXPECT_EQ(ending.status, 0) << ending.err;
  EXPECT_THAT(ending.out, HasSubstr("is the first slow commit: step 6"));
  EXPECT_THAT(ending.err, HasSubstr("skip  (the build exited with status 1"));
}

TEST_F(Bisect, NamesEverySuspectWhenSkippedCommitsHideTheCulprit) {
  make_history("V1 BROKEN V2");
  const Ending ending = bisect("--format json");
  EXPECT_EQ(ending.status, 3) << ending.err;
  EXPECT_TRUE(ending.json()["commit"].IsNull());
  EXPECT_EQ(ending.json()["suspects"].Size(), 2U);
}

TEST_F(Bisect, WorksWhereCheckoutsRecurseIntoSubmodules) {
  const Ending ending = shell(R"sh(
      export V1 V2 GIT_CONFIG_GLOBAL=$PWD/config
      printf '[user]\nname=t\nemail=t@example.org\n[protocol "file"]\nallow=always\n' > config
      git init -q inner && git -C inner commit -q --allow-empty -m inner
      git init -q outer && cd outer && git submodule -q add ../inner && git config submodule.recurse true
      for word in V1 V2; do echo "cp \$$word lib.so" > build.sh; git add .; git commit -qm $word; done
      opbench bisect scale/forward/float32/4096/auto --good HEAD^ --bad HEAD --build 'sh build.sh' \
        --lib lib.so --threshold 100%)sh");
  EXPECT_EQ(ending.status, 0) << ending.err;
  EXPECT_THAT(ending.out, HasSubstr("is the first slow commit: V2"));
}

TEST_F(Bisect, RefusesEndsThatMakeNoSense) {
  make_history("V1 BROKEN V1");
  const std::map<std::string, std::string> errors{{"", "is not slower"},
                                                  {"--good c2", "--good c2: the build exited"},
                                                  {"--good c3 --bad c1", "must be an ancestor"},
                                                  {"--bad nowhere", "is no commit"},
                                                  {"--build true", "made no "}};
  for (const auto& [options, message] : errors) {
    const Ending ending = bisect(options);
    EXPECT_EQ(ending.status, 2) << options;
    EXPECT_THAT(ending.err, HasSubstr(message));
  }
}

TEST_F(Bisect, AnInterruptEndsTheBuildAndLeavesNothing) {
  make_history("V1 V2");
  // The second build signals opbench, its parent, and then would never end.
  const Ending ending = bisect(
      "--build 'sh build.sh; if grep -q V2 build.sh; then echo $$ > $TMPDIR/../pid;"
      " kill -TERM $PPID; sleep 1000; fi'; echo $?; test -e /proc/$(cat ../pid) || echo ended");
  EXPECT_EQ(ending.out, "143\nended\n");
}

}  // namespace
}  // namespace opbench::harness
