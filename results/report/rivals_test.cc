#include "results/report/rivals.h"

#include <gmock/gmock.h>

#include "results/report/sweep_report.h"
#include "results/testing/examples.h"
#include "results/testing/golden.h"

namespace opbench::results {
namespace {

// A call costs a start and a time for each element, and the last rival gives another result.
Rivalry example_rivalry(double flops_each) {
  Rivalry rivalry{"forward/float32", {"plain", "tiled", "<script>"}, "n"};
  for (std::int64_t n = 100; n <= 100'000; n *= 10) {
    std::vector<Entrant> entrants;
    for (const auto& [start, each, result] :
         {std::tuple(10, 1.0, 1.0), {510, 0.5, 1.0}, {2000, 0.5, 2.0}}) {
      const double ns = start + each * static_cast<double>(n);
      const Trial trial{.candidate = {1, std::vector(9, ns)}};
      entrants.push_back(
          {{trial, trial}, CallSketch{{{1, 0, 0, {1}, {1}}}, {{1, 0, 0, {result}, {result}}}}});
    }
    const CurvePoint size{.shape = std::to_string(n),
                          .elements = n,
                          .flops = flops_each * static_cast<double>(n),
                          .roof = 100};
    rivalry.rows.push_back({size, judge_rivals(entrants, 0.03)});
  }
  return rivalry;
}

TEST(Rivals, ShareOneTableAndOnePlotOfTime) {
  expect_golden("rivals.table", render_sweep({example_info(), {}, {}}, {}, {example_rivalry(0)}));
}

TEST(Rivals, StatedFlopsGiveARateUnderItsRoofHoweverFarThatIs) {
  EXPECT_THAT(sweep_svg({}, {example_rivalry(2)}),
              testing::AllOf(testing::HasSubstr(">GFLOP/s<"), testing::HasSubstr(">roof<"),
                             testing::HasSubstr(">&lt;script&gt;<")));
}

}  // namespace
}  // namespace opbench::results
