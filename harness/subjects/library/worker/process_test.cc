#include "harness/subjects/library/worker/process.h"

#include "harness/names.h"
#include "harness/testing/program.h"
#include "results/judge/estimate.h"
#include "results/testing/examples.h"

namespace opbench::harness {
namespace {

TEST(WorkerProcess, BuildsThatCannotShareAProcessTakeTurns) {
  const auto process = open_worker_process({kVersion2}, {kProgram});
  const Case scale = case_of(results::example_params("scale", "auto", 784));
  const Outcome outcome = process->measure({{{scale, BuildFile{kVersion1}, false, true}}})[0];
  ASSERT_EQ(outcome.trial.baseline.values.size(), results::kMinPairs);
  EXPECT_GT(
      results::paired_ratio(outcome.trial.candidate.values, outcome.trial.baseline.values).estimate,
      2);
}

using UnsteadyKernels = Program;

TEST_F(UnsteadyKernels, RareCostsCountAndNoBuildInheritsTheOthersState) {
  const Ending ending = shell(
      "opbench compare $BUILD/harness/libunsteady_[12].so --shape 64 --threshold 100% --format "
      "json");
  EXPECT_THAT(ending.by_case("verdict"),
              testing::ElementsAre(testing::Pair(testing::StartsWith("rare"), "slower"),
                                   testing::Pair(testing::StartsWith("tuned"), "slower")))
      << ending.out << ending.err;
}

}  // namespace
}  // namespace opbench::harness
