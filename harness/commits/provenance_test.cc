#include "harness/testing/repository.h"

namespace opbench::harness {
namespace {

using testing::HasSubstr;

class Provenance : public Repository {
 protected:
  void SetUp() override {
    Repository::SetUp();
    write(".gitignore", "*.so\n");
    write("build.sh",
          R"sh(cp "$BUILD/harness/libcounted_$(cat "$1/version").so" "${2:-.}/mine.so")sh");
    write("hidden.sh", R"(sh build.sh "$GITHUB_WORKSPACE")");
    ASSERT_EQ(inside("echo 1 > version; commit; echo 2 > version; commit; echo new > README.md;"
                     " commit; sh build.sh .")
                  .status,
              0);
  }

  Ending compare(const std::string& revision, const std::string& build) const {
    return inside("export GITHUB_WORKSPACE=\"$PWD\"; against " + revision + " mine.so --build '" +
                  build + "'");
  }
};

TEST_F(Provenance, ABaseThatIsBuiltFromTheCheckoutBreaksTheRun) {
  for (const char* build :
       {R"(sh build.sh "$GITHUB_WORKSPACE")", "sh hidden.sh", R"(cd "$GITHUB_WORKSPACE" && true)",
        R"(cp "$TOP/my repo/mine.so" .)"}) {
    const Ending ending = compare("HEAD~2", build);
    EXPECT_EQ(ending.status, 3) << build << ending.err;
    EXPECT_THAT(ending.err, HasSubstr("was built from your checkout's sources")) << build;
  }
}

TEST_F(Provenance, ACommandMayNameTheCheckoutForSomethingElse) {
  const Ending ending = compare("HEAD~2", R"(DATA="$GITHUB_WORKSPACE" sh build.sh "$PWD")");
  EXPECT_EQ(ending.status, 1) << ending.err;
}

TEST_F(Provenance, CommitsThatDifferOnlyInDocumentationPass) {
  for (const char* build : {"sh build.sh .", "sh hidden.sh"})
    EXPECT_EQ(compare("HEAD~", build).status, 0) << build;
}

TEST_F(Provenance, ABaseThatIsWrittenIntoTheCheckoutIsNoNewSubject) {
  const Ending ending = compare("HEAD~2", R"(sh build.sh . "$GITHUB_WORKSPACE")");
  EXPECT_EQ(ending.status, 3) << ending.err;
}

TEST_F(Provenance, ACandidateOutsideTheCheckoutIsNotItsOwnBase) {
  const Ending ending =
      inside(R"(cp mine.so ..; sleep 0.05; against HEAD~2 "$TOP/mine.so" --build true)");
  EXPECT_EQ(ending.status, 3) << ending.err;
  EXPECT_THAT(ending.err, HasSubstr("as the candidate made it, though version differs"));
}

}  // namespace
}  // namespace opbench::harness
