#include <toml++/toml.h>

#include "harness/testing/repository.h"

namespace opbench::harness {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Init : public Repository {
 protected:
  // Discovery runs nothing, so a stand-in for Google Benchmark will do.
  void write_cmake_project(const std::string& rest) const {
    write("bench.cc", "// It uses benchmark::State.\nint main() {}\n");
    write("tool.cc", "int main() {}\n");
    write("gb/empty.cc", "");
    write("gb/CMakeLists.txt", R"(project(benchmark CXX)
add_library(benchmark STATIC empty.cc)
add_library(benchmark_main STATIC empty.cc)
link_libraries(benchmark)
add_executable(its_own_test ../bench.cc)
)");
    write("third_party/other/CMakeLists.txt", "add_executable(other_bench ../../bench.cc)\n");
    write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(mine CXX)
add_subdirectory(gb)
link_libraries(benchmark)
add_subdirectory(third_party/other)
add_executable(tool tool.cc)
)" + rest);
    ASSERT_EQ(inside("commit").status, 0);
  }

  // Returns one key of each subject in the file.
  std::vector<std::string> written(const char* key) const {
    const toml::table file = toml::parse_file((folder / "my repo/opbench.toml").string());
    std::vector<std::string> values;
    for (const toml::node& subject : *file["subject"].as_array())
      values.push_back(subject.at_path(key).value_or(std::string()));
    return values;
  }
};

TEST_F(Init, FindsTheProjectsOwnBenchmarksBehindTheirOption) {
  write_cmake_project(R"(option(MINE_BUILD_BENCH "" OFF)
option(MINE_BENCH_ON_GPU "" OFF)
option(MINE_BUILD_TESTS "" ON)
if(MINE_BUILD_TESTS OR MINE_BENCH_ON_GPU)
  message(FATAL_ERROR "This needs what is not there")
endif()
if(MINE_BUILD_BENCH)
  add_executable(a_bench bench.cc)
  include(more.cmake OPTIONAL)
endif()
)");
  write("more.cmake", "add_executable(b_bench EXCLUDE_FROM_ALL bench.cc)");
  const Ending ending = inside("commit; cd gb; opbench init");
  ASSERT_EQ(ending.status, 0) << ending.err;
  EXPECT_THAT(ending.out, HasSubstr("Next: opbench run"));
  ASSERT_THAT(written("name"), ElementsAre("a_bench", "b_bench"));
  EXPECT_THAT(written("program"), ElementsAre("build-opbench/a_bench", "build-opbench/b_bench"));

  const std::string build = '(' + written("build")[0] + ") >&2 && ls build-opbench | grep _bench";
  EXPECT_EQ(inside(build).out, "a_bench\nb_bench\n");
  EXPECT_EQ(inside("touch opbench.db opbench.db-wal; git status --short").out, "?? opbench.toml\n");
  EXPECT_EQ(inside("git worktree add -q --detach ../old HEAD~ >&2; cd ../old; " + build).out,
            "a_bench\n");
}

TEST_F(Init, TakesWhatTheProjectNeedsFromTheUsersBuildFolder) {
  write_cmake_project(R"(if(NOT EXISTS "${MOON}")
  message(FATAL_ERROR "Where is the moon?")
endif()
add_executable(a_bench bench.cc)
)");
  const Ending refused = inside("opbench init");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("Where is the moon?"));
  EXPECT_EQ(inside("git status --short --ignored").out, "");

  const Ending ending =
      inside(R"(cmake -B out -DMOON="$PWD/gb" -DCMAKE_BUILD_TYPE=Debug && opbench init)");
  ASSERT_EQ(ending.status, 0) << ending.err;
  EXPECT_THAT(written("build"), ElementsAre(HasSubstr(R"(=Release -DMOON="$PWD"/gb )")));
}

TEST_F(Init, FindsScriptsAndBuiltFilesWithoutRunningThem) {
  write("a/bench.py", "import opbench\n@opbench.case(shape=[1])\ndef f(): pass\n");
  write("it's \"b\"/bench.py", "from opbench import case\n@case\ndef f(): pass\n");
  write("notes.py", "import opbench\n# @opbench.case\n");
  write("vendor/bench.py", "import opbench\n@opbench.case\ndef f(): pass\n");
  write("out/run", "#!/bin/sh\ntouch \"$TOP/ran\"\n");
  const Ending ending = inside(
      "echo out > .gitignore; chmod +x out/run; cp $BUILD/harness/plain_1 $V1 /bin/sh out; opbench "
      "init");
  ASSERT_EQ(ending.status, 0) << ending.err;
  EXPECT_THAT(written("name"),
              ElementsAre("fixture_1", "plain_1", "a/bench.py", "it's \"b\"/bench.py"));
  EXPECT_THAT(written("lib"), ElementsAre("out/libfixture_1.so", "", "", ""));
  EXPECT_THAT(ending.err, HasSubstr("add the command that builds plain_1"));
  EXPECT_FALSE(exists(folder / "ran"));
}

TEST_F(Init, RefusesAnEmptyProjectAndKeepsAnExistingFile) {
  const Ending empty = inside("opbench init");
  EXPECT_EQ(empty.status, 2);
  EXPECT_THAT(empty.err, HasSubstr("has no Google Benchmark program"));
  EXPECT_EQ(inside("ls").out, "");

  write("bench.py", "import opbench\n@opbench.case\ndef f(): pass\n");
  EXPECT_EQ(inside("echo mine > opbench.toml; opbench init; echo $?; cat opbench.toml").out,
            "2\nmine\n");
}

}  // namespace
}  // namespace opbench::harness
