#include "results/judge/blocks.h"

#include <random>

#include <gtest/gtest.h>

#include "results/judge/estimate.h"

namespace opbench::results {
namespace {

TEST(Blocks, ShowASmallGainThroughUnevenWorkAndAMachineThatDrifts) {
  std::mt19937 random(1);
  std::array<std::vector<double>, 2> calls;
  double call_ns = 0;
  for (std::size_t block = 0; block < 100; ++block) {
    const auto work_ns = static_cast<double>(500 + random() % 1000);
    call_ns += work_ns;
    for (const std::size_t call : {0U, 1U}) {
      const double speed = call == 0 ? 0.9 + 0.001 * static_cast<double>(block) : 1.05;
      calls.at(call).push_back(speed * (work_ns - (block % 2 == call ? 20 : 0)));
    }
  }
  const Trial trial = pair_blocks(calls[0], calls[1], call_ns);
  const Interval ratio = paired_ratio(trial.candidate.values, trial.baseline.values);
  EXPECT_NEAR(ratio.estimate, call_ns / (call_ns - 100 * 20), 0.003);
  EXPECT_GT(ratio.low, 1.01);
}

}  // namespace
}  // namespace opbench::results
