#include "harness/testing/program.h"

namespace opbench::harness {
namespace {

class Counting : public Program {
 protected:
  // Returns the rows of a query of the latest run, with spaces between them.
  std::string rows(const std::string& columns, const std::string& condition = "TRUE") const {
    return shell("opbench query --format csv \"SELECT " + columns + " FROM verdicts WHERE " +
                 condition +
                 " AND run = (SELECT max(run) FROM runs)\" | tail -n +2 | tr -d '\\r' | xargs")
        .out;
  }
};

TEST_F(Counting, OneMoreAllocationFailsTheGateBesideABusyProcess) {
  const std::string run =
      "opbench run --lib mine.so --op allocate --shape 8 --metric allocations,peak_memory";
  EXPECT_EQ(shell("cp $BUILD/harness/libcounted_1.so mine.so; " + run).status, 0);
  EXPECT_THAT(shell(run).out, testing::StartsWith("PASS  no slowdown"));
  const Ending red =
      shell("cp $BUILD/harness/libcounted_2.so mine.so; while :; do :; done & busy=$!; " + run +
            "; status=$?; kill $busy; exit $status");
  EXPECT_EQ(red.status, 1);
  EXPECT_THAT(red.out, testing::ContainsRegex("\\+1 allocation +1 allocation → 2 allocations"));
  EXPECT_EQ(rows("metric, baseline_value, value, unit, verdict, time_ns"),
            "allocations,1,2,allocations,slower, peak_memory,500,1500,bytes,slower,\n");
  EXPECT_THAT(shell("opbench history '*allocations'").out, testing::HasSubstr("2 allocations"));
  EXPECT_EQ(shell("opbench accept '*' --reason meant && " + run).status, 0);
}

TEST_F(Counting, AProgramIsCountedPerIterationWhateverItsSettings) {
  EXPECT_EQ(
      shell("opbench run --program $BUILD/harness/counted_program_2 --metric allocations").status,
      0);
  EXPECT_EQ(rows("value"), "2 2 2 2 2 2 2 0 0\n");
  EXPECT_EQ(rows("case_name", "case_name LIKE 'paused%'"), "paused/metric=allocations\n");
  EXPECT_THAT(shell("opbench run --program $BUILD/harness/counted_program_2 --filter step").out,
              testing::HasSubstr("1 new case"));
}

TEST_F(Counting, InstructionsAreExactAndTheSameInLibrariesAndPrograms) {
  for (const std::string sides :
       {"libcounted_1.so $BUILD/harness/libcounted_2.so --op step --shape 8",
        "counted_program_1 $BUILD/harness/counted_program_2 --filter step"}) {
    EXPECT_EQ(shell("opbench compare $BUILD/harness/" + sides + " --metric instructions").status,
              1);
    // The loop has 19,000 more steps, of a few instructions each.
    EXPECT_EQ(rows("(value - baseline_value) % 19000, value - baseline_value > 0, spread"),
              "0,1,0\n");
  }
}

TEST_F(Counting, AProgramWithAnAllocatorsThreadLocalStorageRuns) {
  const Ending run = shell(
      "LD_PRELOAD=$BUILD/harness/libthread_cache.so opbench run --program "
      "$BUILD/harness/counted_program_1 --filter step --metric time,instructions");
  EXPECT_THAT(run.out, testing::HasSubstr("2 new cases")) << run.err;
}

TEST_F(Counting, ASweepShowsCountsBySize) {
  const Ending sweep = shell(
      "opbench sweep allocate --lib $BUILD/harness/libcounted_2.so --shape 8,16 --metric "
      "allocations");
  EXPECT_THAT(sweep.out, testing::AllOf(testing::HasSubstr("allocs"),
                                        testing::HasSubstr("at most 2 allocations")));
}

TEST_F(Counting, WhatCannotBeCountedIsSaid) {
  const Ending bare = shell("PATH=${PATH%%:*} opbench run --op relu --metric instructions");
  EXPECT_EQ(bare.status, 2);
  EXPECT_THAT(bare.err, testing::HasSubstr("install the package valgrind"));
  const Ending script =
      shell("opbench run --program numpy --python " OPBENCH_PYTHON " --metric time,instructions");
  EXPECT_EQ(script.status, 2);
  EXPECT_THAT(script.err, testing::HasSubstr("a script has no metric instructions"));
}

}  // namespace
}  // namespace opbench::harness
