#include "results/judge/audit.h"

#include <gtest/gtest.h>

#include "results/testing/examples.h"

namespace opbench::results {
namespace {

// The whole case is as fast on one thread, if `has_whole` says that it was timed so.
Decision decision_of(const Audit& audit, int threads, bool has_whole = false) {
  const std::vector<Trial> trials{{.candidate = {threads, {6000}}}};
  const DecisionState whole{example_decision("add", Ruling::kRight, 1)};
  return with_regions(has_whole ? std::optional(whole) : std::nullopt, audit, trials).decision;
}

TEST(AuditedDecision, IsWrongByOneRegionThoughTheWholeSeemsRight) {
  const Decision decision = decision_of({{example_region("scale", Ruling::kWrong)}}, 2, true);
  EXPECT_EQ(decision.verdict, Ruling::kWrong);
  EXPECT_EQ(decision.regret.estimate, 2);
  EXPECT_EQ(decision.success, false);
}

TEST(AuditedDecision, IsRightOnlyIfNothingEscaped) {
  const Region right = example_region("scale", Ruling::kRight);
  EXPECT_EQ(decision_of({{right}}, 2).verdict, Ruling::kRight);
  EXPECT_EQ(decision_of({}, 2, true).verdict, Ruling::kRight);
  EXPECT_EQ(decision_of({}, 1).verdict, Ruling::kNotAudited);
  EXPECT_EQ(decision_of({}, 2).verdict, Ruling::kNotAudited);
  EXPECT_EQ(decision_of({{example_region("scale", Ruling::kRight, 1)}}, 2).verdict,
            Ruling::kNotAudited);
  EXPECT_EQ(decision_of({{right}, "one crashed"}, 2, true).verdict, Ruling::kNotAudited);
  EXPECT_EQ(decision_of({{right, example_region("shift", Ruling::kInconclusive)}}, 2).verdict,
            Ruling::kInconclusive);
}

}  // namespace
}  // namespace opbench::results
