#include <gtest/gtest.h>

#include "results/gate/check.h"
#include "results/gate/imports.h"
#include "results/judge/baselines.h"
#include "results/store/builds.h"
#include "results/store/entries.h"
#include "results/store/schema.h"
#include "results/testing/scratch.h"
#include "results/testing/stored.h"

namespace opbench::results {
namespace {

// These rows hold a run with a slowdown, as version 1 stored it.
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
  open_migrated(scratch / "db", Database::Access::kWrite, migrations().first(1))
      .script(kVersion1Rows);
  const std::string before = contents(scratch / "db");
  for (const auto access : {Database::Access::kRead, Database::Access::kUpdate}) {
    Database database = open_database(scratch / "db", access);
    const results::Run run = read_run(database, std::nullopt);
    EXPECT_EQ(summarise(run).status, Status::kFindings);
    EXPECT_EQ(run.cases.at(0).ratio, (Interval{2, 1.9, 2.1}));
    EXPECT_EQ(database.value<double>("SELECT baseline_ns FROM samples"), 10);
    const Lineage lineage = whole_line(database, "mine");
    const Baseline baseline = read_baselines(database, lineage, run.info.machine).begin()->second;
    EXPECT_EQ(
        past_of(read_history(database, 1, lineage, "run"), baseline.move, {1, "avx2"}, 3).size(),
        1U);
    EXPECT_TRUE(is_own_build(database, baseline.build.hash, "any account"));
    EXPECT_EQ(contents(scratch / "db") == before, access == Database::Access::kRead);
  }
}

// These rows are as version 3 stored them. They hold a missing case, a baseline that was replaced
// when it crashed, and twelve imported nights of which the last four are slow.
constexpr const char* kVersion3Rows = R"sql(
INSERT INTO machine VALUES (1, 'CPU, 2 cores', 'CPU', '', 2, NULL);
INSERT INTO build VALUES (1, 'old', 'mine', 'GCC', '', NULL);
INSERT INTO bench_case (id, library, name) VALUES (1, 'theirs', 'f'), (2, 'mine', 'g'), (3, 'mine', 'h');
INSERT INTO run (id, uuid, started, finished, command, machine_id, build_id, imported_library,
                 threshold, omp_tolerance, planned_cases, version)
SELECT value, value, printf('2026-01-%02d', value), 'later', iif(value < 13, 'import', 'run'), 1,
  iif(value < 13, NULL, 1), 'theirs', 0.03, 1.25, 1, '0.1.0'
FROM json_each('[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13]');
INSERT INTO result (run_id, case_id, verdict, evidence, time_ns)
SELECT id, 1, 'new', 'none', iif(id < 9, 100, 300) + id % 2 FROM run WHERE id < 13;
INSERT INTO result (run_id, case_id, verdict, evidence, note, baseline_id) VALUES
  (13, 2, 'missing', 'none', 'the library no longer has it', 1),
  (13, 3, 'new', 'none', 'baseline 01234567 is of no use: it crashed', 1)
)sql";

TEST(Migrations, Version3GainsItsGapsAndItsImportedVerdicts) {
  const Scratch scratch;
  open_migrated(scratch / "db", Database::Access::kWrite, migrations().first(3))
      .script(kVersion3Rows);
  for (const auto access : {Database::Access::kRead, Database::Access::kUpdate}) {
    EXPECT_EQ(open_database(scratch / "db", access)
                  .value<std::string>("SELECT group_concat(verdict || ' ' || coverage || ' ' ||"
                                      " coalesce(gap, '-'), ', ') FROM verdicts WHERE run >= 12"),
              "slower compared -, missing unchecked vanished, new unchecked baseline");
  }
}

// These rows are as version 7 stored them. Run 1 was on a branch that has since been squashed. Its
// slowdown from run 2 was written over a noisy night, and over one that ran out of time.
constexpr const char* kVersion7Rows = R"sql(
INSERT INTO machine VALUES (1, 'CPU, 2 cores', 'CPU', '', 2, NULL);
INSERT INTO build VALUES (1, 'old', 'mine', 'GCC', '', NULL), (2, 'new', 'mine', 'GCC', '', NULL);
INSERT INTO bench_case (id, library, name) VALUES (1, 'mine', 'f'), (2, 'mine', 'g');
INSERT INTO run (id, uuid, started, finished, command, machine_id, build_id, git_commit,
                 threshold, omp_tolerance, planned_cases, version)
SELECT value, value, printf('2026-01-%02d', value), 'later', 'run', 1, min(value, 2), 'c' || value,
  0.03, 1.25, 1, '0.1.0' FROM json_each('[1, 2, 3, 4]');
INSERT INTO result (run_id, case_id, verdict, evidence, gap, time_ns, ratio, baseline_id) VALUES
  (1, 1, 'new', 'none', NULL, 10, NULL, NULL), (2, 1, 'slower', 'paired', NULL, 20, 2, 1),
  (3, 1, 'slower', 'paired', 'noise', 21, 2, 1), (4, 1, 'slower', 'paired', 'budget', NULL, 2, 1),
  (1, 2, 'same', 'regret', NULL, 5, NULL, NULL);
INSERT INTO baseline VALUES (1, 1, NULL, 1, 1, 'new')
)sql";

TEST(Migrations, Version7ReportsWhatItDidAndKeepsItsBaselinesOnTheirLine) {
  const Scratch scratch;
  open_migrated(scratch / "db", Database::Access::kWrite, migrations().first(7))
      .script(kVersion7Rows);
  Database database = open_database(scratch / "db", Database::Access::kUpdate);
  const auto all = [&](const std::string& sql) {
    return database.value<std::string>("SELECT group_concat(text, ', ') FROM (" + sql + ")");
  };
  EXPECT_EQ(all("SELECT printf('%s %s %s %g', verdict, coverage, gap, ratio) AS text FROM verdicts "
                "WHERE run > 1 ORDER BY run"),
            "slower compared  2, slower inconclusive noise 2, slower unchecked budget 2");
  EXPECT_EQ(all("SELECT verdict AS text FROM result WHERE run_id > 1"), "slower, inconclusive");
  EXPECT_EQ(all("SELECT opened_commit AS text FROM findings WHERE closed_run IS NULL"), "c2");
  EXPECT_EQ(read_run(database, 1).cases.size(), 2U);
  EXPECT_EQ(summarise(read_gate(database, {})).status, Status::kFindings);

  store_edges(database, {{"mine", "c5", "c2"}});
  const Lineage next(read_ancestry(database), {.library = "mine", .branch = "main", .place = "c5"});
  EXPECT_EQ(read_baselines(database, next, {}).at("f").build.hash, "old");
}

}  // namespace
}  // namespace opbench::results
