#include <gtest/gtest.h>

#include "results/store/baselines.h"
#include "results/store/builds.h"
#include "results/store/reader.h"
#include "results/store/schema.h"
#include "results/testing/scratch.h"

namespace opbench::results {
namespace {

// A run with a slowdown, as version 1 stored it.
constexpr const char* kVersion1Rows = R"sql(
INSERT INTO machine VALUES (1, 'CPU, 2 cores', 'CPU', '', 2, NULL);
INSERT INTO build VALUES (1, 'old', 'mine', 'GCC', '-O3', NULL), (2, 'new', 'mine', 'GCC', '', NULL);
INSERT INTO run SELECT value, value, 'then', 'later', 1, 'run', 'quick', 'night', NULL, NULL, 1,
  value, 'lib.so', 'avx2', '', 0.03, 1.25, 1, '0.1.0' FROM json_each('[1, 2]');
INSERT INTO bench_case VALUES (1, 'mine', 'k/forward/float32/8/auto', 'k', 'forward', 'float32', '8',
  8, 'auto', 0, 'write', 'cpu', 'aligned', 'dense', NULL, 'native', NULL);
INSERT INTO result VALUES (1, 1, 'new', 'none', NULL, 10, 1, 'dense', 64, NULL, NULL, NULL, NULL),
  (2, 1, 'slower', 'paired', NULL, 20, 1, 'dense', 64, 2, 1.9, 2.1, 1);
INSERT INTO trial VALUES (2, 1, 0, 10, 1, '[200]', 1, '[100]', NULL);
INSERT INTO baseline VALUES (1, 1, NULL, 1, 1, 'new')
)sql";

TEST(Migrations, Version1OpensWholeAndReadingLeavesItAsItIs) {
  const Scratch scratch;
  open_database(scratch / "db", Database::Access::kWrite, migrations().first(1))
      .script(kVersion1Rows);
  const std::string before = contents(scratch / "db");
  for (const auto access : {Database::Access::kRead, Database::Access::kUpdate}) {
    Database database = open_database(scratch / "db", access);
    const results::Run run = read_run(database, std::nullopt);
    EXPECT_EQ(summarise(run).status, Status::kFindings);
    EXPECT_EQ(run.cases.at(0).ratio, (Interval{2, 1.9, 2.1}));
    EXPECT_EQ(database.value<double>("SELECT baseline_ns FROM samples"), 10);
    const Baseline baseline = read_baselines(database, "mine", run.info.machine).begin()->second;
    RunInfo tonight = run.info;
    tonight.number = 3;
    EXPECT_EQ(read_past(database, baseline, tonight).slower_in, 2);
    EXPECT_TRUE(is_own_build(database, baseline.build.hash, "any account"));
    EXPECT_EQ(contents(scratch / "db") == before, access == Database::Access::kRead);
  }
}

}  // namespace
}  // namespace opbench::results
