#include "results/report/run_report.h"

#include <gmock/gmock.h>

#include "results/testing/examples.h"
#include "results/testing/golden.h"

namespace opbench::results {
namespace {

using testing::HasSubstr;

Run troubled_run() {
  Run run{example_info(),
          {example_case("relu", "never", Verdict::kSlower, 1.117),
           example_case("tanh", "always", Verdict::kSlower, 1.05),
           example_case("tanh", "never", Verdict::kSlower, 3.2),
           example_case("add", "auto", Verdict::kSame),
           example_case("mul", "auto", Verdict::kFaster, 0.8),
           example_case("mod", "auto", Verdict::kInconclusive)},
          {example_decision("add", Ruling::kWrong, 1.6),
           example_decision("mul", Ruling::kRight, 1.01)}};
  run.cases.back().note = "the machine was busy";
  run.info.library_path = "my libs/ops.so";
  return run;
}

TEST(RunReport, MatchesItsGoldenFiles) {
  for (std::size_t i = 0; i < kFormatNames.size(); ++i) {
    expect_golden("run." + std::string(kFormatNames[i]),
                  render(troubled_run(), {static_cast<Format>(i)}));
  }
}

TEST(RunReport, StaysShortHoweverManyCasesThereAre) {
  results::Run run{example_info(), {}, {}};
  for (int i = 0; i < 5000; ++i)
    run.cases.push_back(example_case("op" + std::to_string(i % 100), "auto", Verdict::kSame));
  EXPECT_EQ(std::ranges::count(render(run, {}), '\n'), 4);
  for (CaseResult& result : run.cases) result.verdict = Verdict::kSlower;
  EXPECT_THAT(render(run, {}), HasSubstr("4,960 smaller findings; --all shows them"));
  EXPECT_THAT(render(run, {.all = true}), testing::Not(HasSubstr("smaller findings")));
}

TEST(RunReport, ABrokenRunOutranksItsFindings) {
  results::Run run = troubled_run();
  run.info.finished.clear();
  EXPECT_THAT(render(run, {}), testing::StartsWith("BROKEN  the run did not finish"));
  EXPECT_THAT(render(run, {.colour = true}), testing::StartsWith("\x1b["));
}

}  // namespace
}  // namespace opbench::results
