#include "harness/names.h"
#include "harness/testing/program.h"

namespace opbench::harness {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

class Package : public Program {
 protected:
  // $SOURCE is the checkout. Builds use this build's CMake and compiler.
  Ending user(const std::string& line) const {
    folder.write(
        "settings",
        "cmake() { '" OPBENCH_CMAKE "' \"$@\"; }\nSOURCE='" OPBENCH_SOURCE_DIR
        "'\n"
        "export CXX='" OPBENCH_CXX "' CMAKE_CXX_COMPILER_LAUNCHER='" OPBENCH_LAUNCHER
        "'\n"
        "export CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1 CMAKE_BUILD_PARALLEL_LEVEL=$(nproc)\n");
    Ending ending = shell(". ./settings; set -e; " + line);
    // A machine may well disagree with the example's own threshold, and so exit with 1.
    EXPECT_LE(ending.status, 1) << ending.out << ending.err;
    return ending;
  }
};

TEST_F(Package, AMovedInstallBuildsAndRunsTheExample) {
  folder.write("more.cmake",
               "find_package(benchmark REQUIRED)\nadd_executable(own bench.cc)\n"
               "set_target_properties(own PROPERTIES CXX_STANDARD 11)\n"
               "target_link_libraries(own opbench::benchmark_main)\n");
  folder.write("bench.cc",
               "#include <benchmark/benchmark.h>\nvoid mine(benchmark::State& state) {\n"
               "for (auto _ : state) benchmark::ClobberMemory(); }\nBENCHMARK(mine);\n");
  user(
      "cmake --install $BUILD --prefix first; mv first 'moved prefix'; cp -r 'moved "
      "prefix/share/opbench/example' mine; cat more.cmake >> mine/CMakeLists.txt; cp bench.cc mine;"
      " cmake -S mine -B out -DCMAKE_PREFIX_PATH=\"$PWD/moved prefix\"; cmake --build out");
  EXPECT_EQ(user("grep -rlF --include='*.cmake' --include='*.h' -e \"$SOURCE\" -e \"$PWD/first\" "
                 "'moved prefix'")
                .out,
            "");
  const std::string program = "'moved prefix/bin/opbench' ";
  const Ending run = user(program + "run mine/suite.toml --lib out/libexample.so --format json");
  EXPECT_THAT(run.by_case("verdict"),
              AllOf(testing::SizeIs(22), testing::Each(testing::Pair(testing::_, "new"))));
  EXPECT_EQ(Database(folder / "opbench.db", Database::Access::kRead)
                .value<int>("SELECT bytes FROM timings WHERE op = 'window' AND elements = 1000"),
            12000);
  const Ending verify = user(program + "verify --lib out/libexample.so");
  EXPECT_EQ(verify.status, 0);
  EXPECT_THAT(verify.out, AllOf(ContainsRegex("polar +forward +[0-9]"),
                                ContainsRegex("window +forward +[0-9]")));
  const std::string shapes = " --lib out/libexample_shapes.so";
  EXPECT_THAT(user(program + "verify --op matmul,softmax,quantize" + shapes).out,
              HasSubstr("PASS  16 cases: 16 passed."));
  EXPECT_THAT(user(program + "run --all" + shapes).out,
              AllOf(HasSubstr("14 new cases"), HasSubstr("GFLOP/s")));
  EXPECT_THAT(
      user("cd 'moved prefix/share'; cat man/man1/opbench.1 bash-completion/completions/opbench")
          .out,
      AllOf(HasSubstr("\\-\\-max\\-inconclusive"), HasSubstr("complete -o default")));
  EXPECT_THAT(user(program + "list --op relu").out, HasSubstr("relu/forward"));
  EXPECT_THAT(user(program + "run --program out/own").out, HasSubstr("1 new case"));
}

#ifdef OPBENCH_NVCC
TEST_F(Package, AnInstallBuildsAUsersCudaKernelAndOffersOurs) {
  folder.write("more.cmake",
               "find_package(opbench REQUIRED COMPONENTS cuda)\nadd_executable(call call.cc)\n"
               "target_link_libraries(call opbench::ops_cuda)\n");
  folder.write(
      "call.cc",
      "#include <opbench/ops/cuda/ops.h>\nusing namespace opbench::ops;\n"
      "int main() { cuda::forward(nullptr, \"ones\", {}, {View{nullptr, DType::kInt8, {0}}}); }\n");
  const Ending run = user(
      "cmake --install $BUILD --prefix prefix >&2; cp -r prefix/share/opbench/example mine; cp "
      "call.cc mine;"
      " cat more.cmake >> mine/CMakeLists.txt; cmake -S mine -B out -DCMAKE_PREFIX_PATH=$PWD/prefix"
      " -DEXAMPLE_CUDA=ON -DCMAKE_CUDA_COMPILER='" OPBENCH_NVCC
      "' >&2;"
      " cmake --build out --target example_gpu call >&2; out/call; opbench list --lib "
      "out/libexample_gpu.so --shape 8");
  EXPECT_EQ(run.out, "halve/forward/float32/8/auto/device=cuda\n") << run.err;
}
#endif

TEST_F(Package, FetchContentBuildsAndRunsTheExample) {
  user(
      "mkdir upstream; for part in CMakeLists.txt harness ops results suites; do cp -r "
      "\"$SOURCE/$part\" upstream; done;"
      " cp -r upstream/suites/example mine; cd upstream; git init -q -b main; git add .;"
      " git -c user.name=t -c user.email=t@example.org commit -qm all");
  // The fetched program would take minutes to build and equals this one, so this one runs instead.
  const Ending run = user(
      "cmake -S mine -B out -DBUILD_TESTING=ON -DOPBENCH_GIT=file://$PWD/upstream;"
      " cmake --build out --target example; opbench run mine/suite.toml --lib out/libexample.so");
  EXPECT_THAT(run.out, HasSubstr("22 new cases")) << run.err;
}

}  // namespace
}  // namespace opbench::harness
