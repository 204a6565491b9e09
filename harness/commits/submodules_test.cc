#include "harness/testing/repository.h"

namespace opbench::harness {
namespace {

// The version lies in a submodule of a submodule, and is 1, 1 and then 2.
class Submodules : public Repository {
 protected:
  void SetUp() override {
    Repository::SetUp();
    write(".gitignore", "*.so\n");
    write("build.sh",
          R"sh(cp "$BUILD/harness/libcounted_$(cat 'a b/inner/version').so" mine.so)sh");
    const Ending ending = inside(R"sh(set -e
git init -q ../inner; (cd ../inner; echo 1 > version; commit)
git init -q ../outer; (cd ../outer; git submodule -q add ../inner; commit)
git submodule -q add --name named ../outer 'a b'; git submodule -q update --init --recursive
commit First; touch other; commit Second
(cd ../inner; echo 2 > version; commit)
(cd ../outer; git submodule -q update --remote; commit)
git submodule -q update --remote; git -C 'a b' submodule -q update; commit Third
sh build.sh)sh");
    ASSERT_EQ(ending.status, 0) << ending.err;
  }
};

TEST_F(Submodules, ComeFromTheLocalClonesAtEachCommitsRevisions) {
  const std::string state = "git submodule status --recursive; find .git -name config | xargs cat";
  const std::string before = inside("rm -rf ../inner ../outer; " + state).out;
  const Ending compared = inside("against HEAD~ mine.so --build 'sh build.sh'");
  EXPECT_EQ(compared.status, 1) << compared.err;
  const Ending bisected = inside(
      "opbench bisect allocate/forward/float32/8/auto/metric=allocations --good HEAD~2 --bad HEAD"
      " --build 'sh build.sh' --lib mine.so");
  EXPECT_THAT(bisected.out, testing::HasSubstr("is the first slow commit: Third")) << bisected.err;
  EXPECT_EQ(inside(state).out, before);
}

TEST_F(Submodules, AreFetchedWhereAShallowCloneLacksThem) {
  const std::string compare = "cd ../clone; against HEAD~ mine.so --build 'sh build.sh'";
  const Ending fetched = inside(
      R"(git clone -q --recurse-submodules --shallow-submodules "file://$PWD" ../clone; cp mine.so ../clone; )" +
      compare);
  EXPECT_EQ(fetched.status, 1) << fetched.err;
  const Ending lost = inside("rm -rf ../outer; " + compare);
  EXPECT_EQ(lost.status, 2);
  EXPECT_THAT(lost.err, testing::HasSubstr("the submodule a b lacks its commit"));
}

}  // namespace
}  // namespace opbench::harness
