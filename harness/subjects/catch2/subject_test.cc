#include "harness/testing/program.h"

namespace opbench::harness {
namespace {

using testing::HasSubstr;
using testing::Pair;
using testing::UnorderedElementsAre;

class Catch2Programs : public Program {
 protected:
  Ending night(int version, const std::string& options) const {
    return shell("cp $BUILD/harness/catch2_" + std::to_string(version) +
                 " tests; opbench run --program tests --format json " + options);
  }
};

TEST_F(Catch2Programs, EachBenchmarkIsACaseAndAFailedAssertionFailsIt) {
  const Ending ending = night(2, "");
  EXPECT_EQ(ending.status, 3);
  EXPECT_THAT(ending.by_case("verdict"),
              UnorderedElementsAre(Pair("Work, [mostly] timed/allocate", "new"),
                                   Pair("Work, [mostly] timed/later/churn", "new"),
                                   Pair("spins/on the clock", "new"),
                                   Pair("fails afterwards/first", "failed")));
  // The clock that the benchmark itself reads is left as it is.
  EXPECT_EQ(shell("opbench query --format csv \"SELECT time_ns >= 49e3 AS waits FROM timings WHERE "
                  "case_name LIKE 'spins%'\"")
                .out,
            "waits\n1\n");
}

TEST_F(Catch2Programs, ASlowdownIsPairedWithTheArchiveAndExplained) {
  EXPECT_EQ(night(1, "--filter '*churn'").status, 0);
  EXPECT_EQ(night(2, "--filter '*churn'").status, 1);
  const Ending explained = shell("opbench explain '*churn' --format json");
  EXPECT_STREQ(explained.json()["function"].GetString(), "churn");
  EXPECT_THAT(explained.json()["line"].GetString(), HasSubstr("catch2_program.cc:"));
}

TEST_F(Catch2Programs, OnlyTheBenchmarksOwnAllocationsAreCounted) {
  const Ending ending = shell(
      "opbench compare $BUILD/harness/catch2_1 $BUILD/harness/catch2_2 --filter '*allocate*' "
      "--metric allocations --format json");
  EXPECT_EQ(ending.status, 1);
  EXPECT_EQ(ending.json()["cases"][0]["baseline_value"].GetDouble(), 3);
  EXPECT_EQ(ending.json()["cases"][0]["value"].GetDouble(), 4);
}

}  // namespace
}  // namespace opbench::harness
