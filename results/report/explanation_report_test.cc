#include "results/report/explanation_report.h"

#include <gmock/gmock.h>

#include "results/explain/causes.h"
#include "results/report/junit.h"
#include "results/report/run_report.h"
#include "results/testing/golden.h"
#include "results/testing/profiles.h"

namespace opbench::results {
namespace {

TEST(ExplanationReport, BeginsWithWhereTheTimeWent) {
  Explanation found = lost_vectorisation();
  found.baseline.commit = "abcdef0123456789";
  found.causes = find_causes(found);
  expect_golden("explain.table", render(found, Format::kTable));
  expect_golden("explain.json", render(found, Format::kJson));
  const std::string unexplained = render(unexplained_slowdown(), Format::kTable);
  EXPECT_THAT(unexplained, testing::HasSubstr("location: 100% of the loss is in scale"));
  EXPECT_THAT(unexplained, testing::Not(testing::HasSubstr("vmulps")));
}

TEST(ExplanationReport, AFlameGraphHasBothBuildsTimes) {
  Explanation found = unexplained_slowdown();
  found.candidate.stacks = {{{"run", "copy"}, 0.5}, {{"run", "scale"}, 0.5}};
  EXPECT_THAT(
      csv_rows(diagnosis_table(found)),
      testing::EndsWith(csv_rows({{},
                                  {{"frame", "run", "0", "0", "1", "1000", "2000"},
                                   {"frame", "copy", "1", "0", "0.5", "0", "1000"},
                                   {"frame", "scale", "1", "0.5", "0.5", "1000", "1000"}}})));
}

TEST(ExplanationReport, AFunctionUnderANewCallerKeepsItsTimeInTheBaseline) {
  Explanation found = unexplained_slowdown();
  found.candidate.stacks = {{{"other", "scale"}, 1}};
  EXPECT_THAT(csv_rows(diagnosis_table(found)), testing::HasSubstr("frame,scale,1,0,1,1000,2000"));
}

TEST(ExplanationReport, CasesWithOneCauseAreOneFindingButEachFailsInJunit) {
  Explanation found = lost_vectorisation();
  found.causes = find_causes(found);
  found.same_cause = {"shift/never"};
  results::Run run;
  run.info.finished = "today";
  for (const Case& c : {found.id, case_of({{"op", "shift"}, {"mode", "never"}})})
    run.cases.push_back(
        {c.name, c.params, Verdict::kSlower, Evidence::kPaired, "", 2000, 1, "", 0, found.ratio});
  run.explanations = {found};
  EXPECT_THAT(render(run, {.format = Format::kMarkdown}),
              testing::AllOf(testing::HasSubstr("- vectorisation: "),
                             testing::HasSubstr("1 other case of shift"),
                             testing::Not(testing::HasSubstr("shift/never"))));
  EXPECT_THAT(render(run, {.all = true}), testing::HasSubstr("slower  shift/never"));
  EXPECT_THAT(to_junit(run, {}), testing::HasSubstr("failures=\"2\""));
}

}  // namespace
}  // namespace opbench::results
