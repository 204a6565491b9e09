#include "results/report/run_report.h"

#include <random>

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
  EXPECT_EQ(std::ranges::count(render(run, {}), '\n'), 5);
  for (CaseResult& result : run.cases) result.verdict = Verdict::kSlower;
  EXPECT_THAT(render(run, {}),
              testing::AllOf(HasSubstr("The same goes for 49 other cases of op0: +0.0%."),
                             HasSubstr("80 smaller findings; --all shows them")));
  EXPECT_THAT(render(run, {.all = true}), testing::Not(HasSubstr("smaller findings")));
}

TEST(RunReport, TheFirstLineFits80ColumnsAndACleanRun12Lines) {
  std::mt19937 random(5);
  const auto pick = [&](std::size_t count) { return random() % count; };
  for (int trial = 0; trial < 300; ++trial) {
    results::Run run{example_info(), {}, {}};
    const bool is_mild = trial % 2 == 0;
    for (std::size_t i = pick(60); i > 0; --i) {
      const std::string op = "op" + std::to_string(i);
      const auto verdict = static_cast<Verdict>(pick(names_of(Verdict()).size() - 1));
      if (is_mild && (verdict == Verdict::kSlower || verdict == Verdict::kFailed)) continue;
      CaseResult& c = run.cases.emplace_back(example_case(op, "auto", verdict));
      c.note = "reason " + std::to_string(pick(9));
      c.baseline_commit = "3f2a9c1000";
      c.roofline.flops = 1000;
      Decision& d =
          run.decisions.emplace_back(example_decision(op, static_cast<Ruling>(pick(4)), 1));
      if (is_mild && d.verdict == Ruling::kWrong) d.verdict = Ruling::kRight;
      d.params.set("dtype", "type" + std::to_string(pick(8)));
    }
    const Values lines = lines_in(render(run, {}));
    EXPECT_LE(lines[0].size(), 80U) << lines[0];
    EXPECT_THAT(lines[lines.size() - 2], HasSubstr(": opbench "));
    if (!is_mild) continue;
    EXPECT_THAT(lines[0], testing::StartsWith("PASS"));
    EXPECT_LE(lines.size() - 1, 12U) << render(run, {});
  }
}

TEST(RunReport, OneErrorInManyOperatorsIsOneFinding) {
  results::Run run{example_info(), {}, {}};
  for (const char* op : {"add", "mul", "div"})
    run.cases.emplace_back(example_case(op, "auto", Verdict::kFailed)).note =
        op[0] == 'd' ? "it crashed" : "no memory";
  const auto groups = find_findings(run, {});
  ASSERT_EQ(groups.size(), 2U);
  EXPECT_EQ(groups[0].findings.at(0).company, "The same goes for 1 other case of mul.");
  EXPECT_EQ(find_findings(run, {}, false).size(), 3U);
}

TEST(RunReport, ABrokenRunOutranksItsFindings) {
  results::Run run = troubled_run();
  run.info.finished.clear();
  EXPECT_THAT(render(run, {}), testing::StartsWith("BROKEN  the run did not finish"));
  EXPECT_THAT(render(run, {.colour = true}), testing::StartsWith("\x1b["));
}

}  // namespace
}  // namespace opbench::results
