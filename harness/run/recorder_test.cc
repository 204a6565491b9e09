// These tests cover runs that are cut short, compete for the database or run out of disk.
#include <csignal>

#include <gmock/gmock.h>

#include "harness/testing/program.h"

namespace opbench::harness {
namespace {

using testing::HasSubstr;

// `stall` starts a run whose first case is stored and whose second hangs, and returns once a reader
// has seen the first. $run is its process, and $workers its children.
constexpr const char* kHelpers = R"sh(
  cases="--lib $FAULTY --op chatters,stalls --shape 8"
  ask() { opbench query --format csv "$1" 2>/dev/null | tail -n +2 | tr -d '\r'; }
  stall() {
    FAULTY_STALL=1 setsid env --default-signal=INT opbench run $cases --timeout 10m --jobs 1 >/dev/null 2>stalled &
    run=$!
    until [ "$(ask 'SELECT count(*) FROM timings')" = 1 ]; do sleep 0.1; done
    if [ "$(ask 'SELECT count(*) FROM unmeasured')" != 1 ]; then
      # Noise has left the first case waiting for another process, which would never come.
      kill $run; wait $run; rm -r opbench.db*; stall
    fi
    workers=$(cat /proc/$run/task/$run/children)
  }
  await() { until grep -q "$1" "$2" 2>/dev/null; do sleep 0.1; done; }
)sh";

class Survival : public Program {
 protected:
  Ending script(const std::string& lines) const { return shell(kHelpers + lines); }
  std::string ask(const std::string& sql) const { return script("ask \"" + sql + '"').out; }
};

class Signals : public Survival, public testing::WithParamInterface<int> {};

TEST_P(Signals, LeaveNoWorkerAndARunThatResumes) {
  // A terminal and a scheduler signal the whole group.
  const std::string kill =
      "kill -" + std::to_string(GetParam()) + (GetParam() == SIGKILL ? " $run" : " -$run");
  const Ending ended = script("stall; " + kill + R"sh(; wait $run; status=$?
      for worker in $workers; do
        while grep -q '^State:.[^Z]' /proc/$worker/status 2>/dev/null; do sleep 0.1; done
      done
      ls opbench.db*; exit $status)sh");
  EXPECT_EQ(ended.status, 128 + GetParam());
  EXPECT_THAT(ended.out, testing::Not(HasSubstr("journal")));
  const Ending checked = shell("opbench check");
  EXPECT_EQ(checked.status, 3);
  EXPECT_THAT(checked.out, HasSubstr("did not finish (2 cases planned); 1 new case."));

  const std::string first = ask("SELECT time_ns FROM timings");
  EXPECT_THAT(script("opbench run $cases --shape 9 --resume").err,
              HasSubstr("run 1 is unfinished, but has other cases"));
  EXPECT_EQ(
      script(GetParam() == SIGINT ? "opbench run --resume" : "opbench run $cases --resume").status,
      0);
  EXPECT_THAT(script("opbench run $cases --resume").err, HasSubstr("run 1 is finished already"));
  EXPECT_EQ(ask("SELECT run, op, verdict FROM verdicts ORDER BY op"),
            "1,chatters,new\n1,stalls,new\n");
  EXPECT_EQ(ask("SELECT time_ns FROM timings WHERE op = 'chatters'"), first);
}

INSTANTIATE_TEST_SUITE_P(Survival, Signals, testing::Values(SIGINT, SIGTERM, SIGKILL));

TEST_F(Survival, RunningOutOfMemoryCostsOneCase) {
  const Ending ending =
      shell("opbench run --lib $FAULTY --op hogs,starves,stalls --shape 8 --format json");
  EXPECT_EQ(ending.status, 3);
  EXPECT_THAT(ending.by_case("note")["hogs/forward/float32/8/auto"], HasSubstr("SIGKILL"));
  EXPECT_THAT(ending.by_case("note")["starves/forward/float32/8/auto"], HasSubstr("bad_alloc"));
  EXPECT_EQ(ending.by_case("verdict")["stalls/forward/float32/8/auto"], "new");
}

TEST_F(Survival, ASecondWriterSaysWhoHoldsTheDatabaseAndWaits) {
  const Ending ending = script(R"sh(stall
      opbench run --lib $V1 --op steady --shape 8 >/dev/null 2>second & second=$!
      await waiting second
      sed "s/ $run / RUN /" second; ask 'SELECT count(*) FROM runs'
      kill $run; wait $second)sh");
  EXPECT_EQ(ending.status, 0);
  EXPECT_THAT(ending.out, HasSubstr("waiting for process RUN (opbench run --lib"));
  EXPECT_THAT(ending.out, testing::EndsWith("which is using opbench.db\n1\n"));
  EXPECT_EQ(ask("SELECT run, finished NOT NULL FROM runs"), "1,0\n2,1\n");
}

TEST_F(Survival, AReaderThatNeverEndsOnlyDelaysTheRun) {
  const Ending ending = script(R"sh(stall
      opbench query 'WITH n(i) AS (SELECT run FROM runs UNION ALL SELECT i FROM n)
                     SELECT count(*) FROM runs, n' & reader=$!
      await "READ *$reader " /proc/locks
      for id in $workers; do grep -q __worker /proc/$id/cmdline && kill -9 $id; done
      await waiting stalled
      sed "s/ $reader / READER /" stalled
      kill $reader; wait $run)sh");
  EXPECT_THAT(ending.out, HasSubstr("waiting for process READER (opbench query"));
  EXPECT_EQ(
      ask("SELECT op, verdict, finished NOT NULL FROM verdicts JOIN runs USING (run) ORDER BY op"),
      "chatters,new,1\nstalls,failed,1\n");
}

TEST_F(Survival, AFullDiskLosesNothingThatWasStored) {
  const std::string run = "opbench run --lib $V1 --op steady --shape $(seq -s, 150) ";
  ASSERT_EQ(shell(run).status, 0);
  const std::string sql = "SELECT count(*), sum(time_ns) FROM timings WHERE run = 1";
  const std::string stored = ask(sql);
  const Ending full = shell(
      "LD_PRELOAD=$BUILD/harness/libfull_disk.so FULL_DISK_BYTES=$(($(stat -c %s opbench.db) + "
      "12288)) " +
      run);
  EXPECT_EQ(full.status, 3);
  EXPECT_THAT(full.err, HasSubstr("disk is full"));
  EXPECT_EQ(ask(sql), stored);
  EXPECT_EQ(shell("opbench check").status, 3);
  EXPECT_EQ(shell(run + "--resume").status, 0);
  EXPECT_EQ(ask("SELECT run, count(*) FROM timings GROUP BY run"), "1,150\n2,150\n");
}

TEST_F(Survival, ARunThatStoresNothingDoesNotLeaveTheLastPass) {
  const std::string run = "opbench run --lib $V1 --op steady --shape 8";
  ASSERT_EQ(shell(run).status, 0);
  EXPECT_EQ(shell("LD_PRELOAD=$BUILD/harness/libfull_disk.so FULL_DISK_BYTES=1 " + run).status, 3);
  const Ending checked = shell("opbench check");
  EXPECT_EQ(checked.status, 3);
  EXPECT_THAT(checked.err, HasSubstr("has stored nothing"));
  EXPECT_EQ(shell("opbench check 1").status, 0);
  EXPECT_EQ(shell(run + " && opbench check").status, 0);
}

TEST_F(Survival, ABudgetTakesWhatWaitedLongestAndNamesTheRest) {
  const std::string run =
      "opbench run --lib $V1 --op steady --shape 1,2,3 --budget 0.001ms --format json";
  for (const std::string shape : {"1", "2", "3", "1"}) {
    const Ending ending = shell(run);
    EXPECT_EQ(ending.status, 0);
    EXPECT_THAT(ending.by_case("shape"), testing::ElementsAre(testing::Pair(testing::_, shape)));
    EXPECT_EQ(ending.by_case("case", "left_out").size(), 2U);
  }
  EXPECT_THAT(shell("opbench check").out, HasSubstr("but the budget left out 2 cases"));
  EXPECT_EQ(ask("SELECT count(*) FROM unmeasured WHERE run = 4"), "2\n");
}

}  // namespace
}  // namespace opbench::harness
