#include "results/judge/bandwidth.h"

#include <gtest/gtest.h>

#include "results/testing/examples.h"

namespace opbench::results {
namespace {

CaseResult on_gpu(const std::string& op, const std::string& alignment, double ns) {
  const Parameters params =
      example_params(op, "auto").with("device", "cuda").with("alignment", alignment);
  return {.name = case_name(params), .params = params, .value = ns, .bytes = 1000, .copy_ns = 90};
}

TEST(Bandwidth, APenaltyIsAgainstTheAlignedTwinAndOnlyAlignedCasesSetTheSpeed) {
  const std::vector cases{on_gpu("a", "aligned", 100), on_gpu("a", "mixed", 144),
                          on_gpu("b", "aligned", 400), on_gpu("b", "mixed", 400),
                          on_gpu("c", "shifted", 1),   example_case("a", "auto", Verdict::kSame)};
  EXPECT_NEAR(alignment_penalties(cases)[1].value(), 0.44, 1e-9);
  const std::vector<Bandwidth> rows = bandwidths(cases);
  ASSERT_EQ(rows.size(), 1U);
  EXPECT_EQ(rows[0].cases, 5);
  EXPECT_NEAR(rows[0].gb_per_s.value(), 5, 1e-9);
  EXPECT_NEAR(rows[0].copy_share.value(), 0.45, 1e-9);
  EXPECT_NEAR(rows[0].mixed_penalty.value(), 0.2, 1e-9);
  EXPECT_FALSE(rows[0].shifted_penalty);
}

}  // namespace
}  // namespace opbench::results
