#include "harness/testing/program.h"

namespace opbench::harness {
namespace {

using DoctorCommand = Program;

TEST_F(DoctorCommand, OnOneCpuItPairsItsControlsButTrustsNoDecision) {
  const Ending ending =
      shell("taskset -c $(taskset -cp $$ | grep -o '[0-9]*$') opbench doctor --format json && ls");
  const rapidjson::Document json = ending.json();
  EXPECT_EQ(json["usable_cores"].GetInt(), 1);
  EXPECT_THAT(json["openmp_runtime"].GetString(), testing::HasSubstr("omp"));
  EXPECT_TRUE(json["distrust"].IsString());
  ASSERT_EQ(json["controls"].Size(), 7U);
  EXPECT_EQ(json["controls"][6]["slowdown"].GetDouble(), 0.5);
  // It finds 50% more work, and at that threshold flags no unchanged kernel.
  EXPECT_GT(json["controls"][6]["found"].GetInt(), 0);
  EXPECT_EQ(json["controls"][6]["false_alarms"].GetInt(), 0);
}

}  // namespace
}  // namespace opbench::harness
