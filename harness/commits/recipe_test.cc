#include "harness/testing/program.h"
#include "results/report/table.h"

namespace opbench::harness {
namespace {

// The project's CMake build copies the library that its commit names.
constexpr const char* kProject = R"sh(
git init -q . && git config user.email a@example.org && git config user.name A
commit() {
  echo 'cmake_minimum_required(VERSION 3.20)
project(mine NONE)
configure_file("${FIXTURES}/libcounted_'$1'.so" lib/mine.so COPYONLY)' > CMakeLists.txt
  git add CMakeLists.txt && git commit -qm $1
  ')sh" OPBENCH_CMAKE R"sh(' -B build -DFIXTURES=$BUILD/harness > /dev/null
  opbench run --lib build/lib/mine.so --op allocate --shape 8 --metric allocations --db ci/night.db
}
mkdir ci; commit 1 > /dev/null; commit 2)sh";

using Reproduce = Program;

TEST_F(Reproduce, AFindingsCommandBuildsItsBaselineAtADeskWithoutTheDatabase) {
  const Ending night = shell(kProject);
  const std::string commit = shell("git rev-parse HEAD~").out;
  EXPECT_THAT(night.out, testing::HasSubstr("its baseline is commit " + commit.substr(0, 8)))
      << night.err;
  const std::string command = results::lines_in(night.out.substr(night.out.find("opbench run")))[0];
  EXPECT_THAT(shell(command).out, testing::HasSubstr("Run 3: suite quick"));
  EXPECT_EQ(shell("opbench accept '*' --reason meant --db ci/night.db && " + command).status, 0);

  const Ending desk = shell("rm -r ci; " + command);
  EXPECT_EQ(desk.status, 1) << desk.err;
  EXPECT_THAT(desk.out, testing::AllOf(testing::HasSubstr("+1 allocation"),
                                       testing::HasSubstr("base git:" + commit.substr(0, 12))));
  EXPECT_EQ(shell("git worktree list | wc -l").out, "1\n");

  const Ending without_cmake = shell("rm build/CMakeCache.txt; " + command);
  EXPECT_EQ(without_cmake.status, 2);
  EXPECT_THAT(without_cmake.err, testing::HasSubstr("--build"));
  const Ending without_git = shell("rm -rf .git; " + command);
  EXPECT_EQ(without_git.status, 2);
  EXPECT_THAT(without_git.err, testing::HasSubstr("its archive must be copied here"));
}

}  // namespace
}  // namespace opbench::harness
