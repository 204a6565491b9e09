#include "harness/testing/program.h"

namespace opbench::harness {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Pair;

using SweepCommand = Program;

TEST_F(SweepCommand, RefinesAroundTheSwitchPlotsAndLeavesNoBaseline) {
  const Ending sweep = shell(
      "opbench sweep cube --lib $V1 --shape 2^10..2^13 --threads 2 --policy grain:3000 --plot "
      "p.svg --format json");
  EXPECT_EQ(sweep.status, 0);
  EXPECT_THAT(sweep.by_case("verdict"),
              Contains(Pair("cube/forward/float32/2880/auto/threads=2/policy=grain:3000", "new")));
  EXPECT_EQ(sweep.json()["sweeps"][0]["auto_switches_at"].GetInt(), 3456);
  EXPECT_THAT(results::contents(folder / "p.svg"),
              AllOf(HasSubstr("<polyline"), testing::EndsWith("</svg>\n")));
  EXPECT_THAT(shell("opbench check").out,
              AllOf(HasSubstr("3,456"), HasSubstr("GB/s"), HasSubstr("policy=grain:3000: ")));
  EXPECT_THAT(shell("opbench run --lib $V1 --op cube --shape 1024 --threads 2 --policy grain:3000 "
                    "--mode auto")
                  .out,
              HasSubstr("1 new"));
}

TEST_F(SweepCommand, EachThreadCountAndCacheIsACurveOfItsOwn) {
  const Ending sweep = shell(
      "opbench sweep relu,add --shape 64,4096 --threads 1,2 --cache warm,cold --request inplace "
      "--format json");
  EXPECT_EQ(sweep.status, 0) << sweep.err;
  EXPECT_EQ(sweep.json()["sweeps"].Size(), 8U);
  EXPECT_THAT(sweep.by_case("cache"), Contains(Pair(HasSubstr("/cache=cold"), "cold")));
}

TEST_F(SweepCommand, AFailedCaseIsShownAndBreaksIt) {
  const Ending sweep = shell("opbench sweep overruns chatters --lib $FAULTY --shape 64,128");
  EXPECT_EQ(sweep.status, 3);
  EXPECT_THAT(sweep.out, AllOf(HasSubstr("overruns/forward/float32/64/auto failed: "),
                               HasSubstr("size  chatters\n  64 ")));
}

}  // namespace
}  // namespace opbench::harness
