#include <gmock/gmock.h>

#include "harness/testing/program.h"

namespace opbench::harness {
namespace {

using testing::HasSubstr;
using MergeCommand = Program;

TEST_F(MergeCommand, ThreeShardsEqualAnUnshardedRunAndBringTheirBaselines) {
  const std::string cases = " --op steady,scale,cube --shape 784,3000 ";
  shell("for k in 1 2 3; do opbench run --lib $V1" + cases +
        "--shard $k/3 --label \"o'clock\" --db $k.db; done");
  const Ending partial = shell("opbench merge 1.db 3.db");
  EXPECT_EQ(partial.status, 3);
  EXPECT_THAT(partial.err, HasSubstr("shard 2 of 3 is missing"));
  EXPECT_THAT(shell("opbench check").out, HasSubstr("BROKEN  shard 2 of 3 is missing"));
  EXPECT_EQ(shell("opbench merge ?.db && opbench merge ?.db && rm -r ?.db*").status, 0);

  const Ending merged = shell("opbench check --label \"o'clock\" --format json");
  const Ending whole = shell("opbench run --lib $V1" + cases + "--db whole.db --format json");
  EXPECT_EQ(merged.by_case("verdict"), whole.by_case("verdict"));
  EXPECT_EQ(merged.by_case("op", "omp"), whole.by_case("op", "omp"));
  EXPECT_EQ(shell("opbench runs --format json").json()["runs"].Size(), 1U);
  EXPECT_THAT(shell("opbench run --lib $V1" + cases + "--shard 1/3 --label \"o'clock\"").err,
              HasSubstr("merged already"));
  EXPECT_EQ(shell("opbench run --lib $V2 --op scale --shape 784 --format json")
                .by_case("verdict")
                .begin()
                ->second,
            "slower");
}

TEST_F(MergeCommand, ShardsOfOneDatabaseJoinInPlaceAndSomeMayBeEmpty) {
  EXPECT_EQ(shell("for k in 1 2; do opbench run --lib $V1 --op steady --shape 8 --shard $k/2 "
                  "--label a || exit; done")
                .status,
            0);
  EXPECT_EQ(shell("opbench merge opbench.db --format csv | tail -1 | tr -d '\\r'").out,
            "1,a,fixture,2,1,\n");
  EXPECT_EQ(shell("opbench check").status, 0);
}

}  // namespace
}  // namespace opbench::harness
