#include "harness/subjects/library/load/library.h"

#include "harness/subjects/library/operands/workspace.h"
#include "harness/testing/program.h"
#include "opbench/sized.h"
#include "results/testing/examples.h"

namespace opbench::harness {
namespace {

// Returns 100 times the build's version, plus the calls that the build has counted.
float identify(const LoadedLibrary& library) {
  const Parameters params = results::example_params("identify", "auto", 1);
  Workspace workspace;
  const Operands operands = workspace.bind(library.layout(params), "aligned");
  library.prepare(params, operands.tensors()).run(1);
  return *static_cast<const float*>(operands.tensors().outputs[0]);
}

TEST(LoadedLibrary, TwoBuildsShareNeitherCodeNorStatics) {
  const LoadedLibrary first({kVersion1}, true);
  const LoadedLibrary second({kVersion2}, true);
  EXPECT_EQ(identify(first), 101);
  EXPECT_EQ(identify(first), 102);
  EXPECT_EQ(identify(second), 201);
  EXPECT_EQ(identify(first), 103);
  EXPECT_EQ(first.symbol("_Z15fixture_versionv"), nullptr);
  EXPECT_EQ(first.description().name, second.description().name);
}

TEST(LoadedLibrary, DescribesItsOperatorsAndItsBuild) {
  const LoadedLibrary library(BuildFile{kVersion1});
  const OperatorInfo& cube = library.description().operators.back();
  EXPECT_THAT(cube.forward_dtypes, testing::ElementsAre("float16", "float32", "float64"));
  EXPECT_TRUE(cube.parallel);
  EXPECT_THAT(library.description().flags, testing::HasSubstr("-falign-functions=64"));
  EXPECT_THAT(library.description().openmp_runtime, testing::HasSubstr("omp"));
}

TEST(Sized, AnOlderStructReadsAsZerosAndIsNotOverrun) {
  opbench_estimate older{offsetof(opbench_estimate, overhead_ns), 1, 2, 3};
  EXPECT_EQ(read_sized(&older).overhead_ns, 0);
  write_sized(&older, {0, 10, 20, 30});
  EXPECT_EQ(older.serial_ns, 10);
  EXPECT_EQ(older.overhead_ns, 2);
}

}  // namespace
}  // namespace opbench::harness
