#include "harness/run/worker_bench.h"

#include "harness/testing/program.h"
#include "results/judge/estimate.h"

namespace opbench::harness {
namespace {

TEST(WorkerBench, BuildsThatCannotShareAProcessTakeTurns) {
  WorkerBench bench({kVersion2}, {kProgram});
  const Outcome outcome = bench.measure({{"scale", "forward", "float32", "784", 784, ""},
                                         {{"auto", LibraryFile{kVersion1}, false, true}}})[0];
  ASSERT_EQ(outcome.trial.baseline.ns.size(), results::kMinPairs);
  EXPECT_GT(results::paired_ratio(outcome.trial.candidate.ns, outcome.trial.baseline.ns).estimate,
            2);
}

}  // namespace
}  // namespace opbench::harness
