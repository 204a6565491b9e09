#include "harness/commits/worktree.h"

#include "harness/commits/recipe.h"
#include "harness/testing/repository.h"

namespace opbench::harness {
namespace {

TEST_F(Repository, AWorktreeRunsACommandOnceForEachCommitAndKeepsItsOutputs) {
  ASSERT_EQ(inside("echo 1 > version; commit; echo 2 > version; commit").status, 0);
  Worktree tree({canonical(folder / "my repo"), "."}, "HEAD~");
  for (const char* commit : {"HEAD~", "HEAD~", "HEAD", "HEAD"}) {
    tree.check_out(commit);
    EXPECT_EQ(tree.run("cat version >> log"), "");
  }
  EXPECT_EQ(results::contents(tree.path() / "log"), "1\n2\n");
}

TEST_F(Repository, AnEarlierCommitsFileDoesNotPassForASubjectThatIsGone) {
  write("build.sh", "cp '" OPBENCH_BINARY_DIR "/harness/counted_program_1' bench");
  ASSERT_EQ(inside("mkdir data; touch data/file; commit; echo true > build.sh; commit").status, 0);
  const Checkout checkout{canonical(folder / "my repo"), "."};
  Worktree tree(checkout, "HEAD~");
  const Recipe recipe{"sh build.sh", checkout.root / "bench", {.directory = "data"}};
  EXPECT_EQ(build_subject(tree, checkout, recipe, {})->stated_options.directory,
            tree.path() / "data");
  tree.check_out("HEAD");
  EXPECT_THROW(build_subject(tree, checkout, recipe, {}), SubjectNotBuilt);
}

}  // namespace
}  // namespace opbench::harness
