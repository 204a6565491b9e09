#include "harness/names.h"
#include "harness/testing/program.h"

namespace opbench::harness {
namespace {

using testing::HasSubstr;

using PruneCommand = Program;

TEST_F(PruneCommand, KeepsBaselinesSummariesAndWhatIsRecent) {
  // The loop makes three builds: the baseline, one in between, and the latest.
  const std::string run = "opbench run --op steady --shape 784 --threshold 900% --lib lib.so";
  shell("cp $V1 lib.so; for i in 1 2 3; do echo >> lib.so; " + run +
        "; done; touch -d 2020-01-01 opbench.db.libraries/*; touch opbench.db.libraries/notes");
  Database(folder / "opbench.db", Database::Access::kUpdate)
      .run("UPDATE run SET started = '2020-01-0' || id WHERE id < 3");
  const std::string state =
      "ls opbench.db.libraries | grep -vc inputs; opbench query --format csv 'SELECT "
      "count(DISTINCT run) "
      "FROM samples UNION ALL SELECT count(*) FROM timings' | sed 1d";
  EXPECT_THAT(shell("opbench prune --dry-run").out,
              HasSubstr("Would drop 12 raw samples of 2 runs, and 1 archived build"));
  EXPECT_EQ(shell(state).out, "4\n3\n3\n");
  EXPECT_EQ(shell("opbench prune >&2; " + state).out, "3\n1\n3\n");
  EXPECT_EQ(shell("opbench prune --older-than 0 >&2; " + state).out, "3\n0\n3\n");
  EXPECT_THAT(shell(run + " --format json").by_case("evidence"),
              testing::ElementsAre(testing::Pair(testing::_, "paired")));
}

}  // namespace
}  // namespace opbench::harness
