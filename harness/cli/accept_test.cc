#include "harness/testing/program.h"

namespace opbench::harness {
namespace {

using testing::HasSubstr;

using AcceptAndMute = Program;

TEST_F(AcceptAndMute, ASlowdownPassesWhileMutedAndIsGoneOnceAccepted) {
  const std::string run = "opbench run --op scale --shape 4096 --threshold 100% --lib ";
  ASSERT_EQ(shell(run + "$V1 && " + run + "$V2").status, 1);
  const std::string mute =
      "opbench mute 'scale/*' --reason \"it's <known>\" --by 'night shift' --until ";
  EXPECT_EQ(shell(mute + "2999/1/2").out, "Muted through 2999-01-02: scale/*, 1 case.\n");
  const Ending muted = shell(run + "$V2");
  EXPECT_EQ(muted.status, 0);
  EXPECT_THAT(muted.out,
              HasSubstr("1 slowdown muted until 2999-01-02 by night shift: it's <known>"));
  EXPECT_EQ(shell("opbench check --format json").by_case("waiver").begin()->second, "muted");
  EXPECT_EQ(shell(mute + "2001-01-01 && opbench check").status, 1);

  EXPECT_THAT(shell("opbench accept 'scale/*' --reason exact --lib $V2").out,
              HasSubstr("the baseline is fixture"));
  EXPECT_EQ(shell("opbench check 2 && opbench check 3").status, 0);
  EXPECT_THAT(shell(run + "$V2").out, HasSubstr("no slowdown in 1 case"));
}

}  // namespace
}  // namespace opbench::harness
