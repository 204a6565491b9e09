#include "results/report/sweep_report.h"

#include <gmock/gmock.h>

#include "results/testing/examples.h"
#include "results/testing/golden.h"

namespace opbench::results {
namespace {

TEST(SweepReport, MatchesItsGoldenFiles) {
  expect_golden("sweep.table", render_sweep(example_sweep("relu", 32768), {}));
  expect_golden("sweep.svg", sweep_svg(example_sweep("relu", 32768)));
}

TEST(SweepReport, SeveralTeamsShareOneTableAndOnePlot) {
  results::Run run{example_info(), {}, {}};
  for (const int threads : {1, 2, 4, 64}) {
    for (CaseResult c : example_sweep("relu", 8192).cases) {
      if (c.params.elements() < 1 << 16) continue;
      c.params.set("threads", std::to_string(threads));
      c.name = case_name(c.params);
      if (c.threads_used > 1)
        c.value = (threads > 1 ? 2000 : 0) + 2 * (c.value.value() - 2000) / threads;
      c.threads_used = c.threads_used > 1 ? threads : 1;
      run.cases.push_back(c);
    }
  }
  expect_golden("scaling.table", render_sweep(run, {}));
  EXPECT_THAT(sweep_svg(run),
              testing::AllOf(testing::HasSubstr("height='400'"), testing::HasSubstr(">threads<")));
}

TEST(SweepReport, ANameStaysTextInThePlot) {
  EXPECT_THAT(sweep_svg(example_sweep("<a&b>", 64)),
              testing::HasSubstr(">&lt;a&amp;b&gt;/forward"));
}

TEST(SweepReport, SaysSoWhenThereIsNothingToCompare) {
  Curve curve = curves_of(example_sweep("relu", 1 << 30)).at(0);
  curve.points.resize(4);
  EXPECT_EQ(describe(curve), "parallel never wins, auto stays serial, worst loss 0%");
  for (CurvePoint& point : curve.points) point.doubt = "the machine was busy";
  EXPECT_EQ(
      describe(curve),
      "at best 14.8 GB/s, at 512 elements; the modes cannot be compared: the machine was busy");
}

}  // namespace
}  // namespace opbench::results
