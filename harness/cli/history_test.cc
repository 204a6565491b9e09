#include "harness/testing/history.h"

namespace opbench::harness {
namespace {

using testing::_;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::Pair;

using HistoryCommand = WithHistory;

TEST_F(HistoryCommand, ShowsAChangeWithItsSizeCommitsAndCause) {
  ASSERT_EQ(shell("opbench import night*.json --machine runner --label old").status, 0);
  EXPECT_THAT(shell("opbench history '*'").out,
              AllOf(HasSubstr("imported on runner: 28 runs"), HasSubstr("▁█"),
                    HasSubstr("+40.0% from run 20 (2026-01-20, c0000019..c0000020): code")));
  const rapidjson::Document json =
      shell("opbench history '=*' --since 2026-01-15 --machine RUN --label 'o*' --format json")
          .json();
  const auto& series = json["series"][0];
  EXPECT_STREQ(series["case"].GetString(), kHostileName);
  EXPECT_EQ(series["points"].Size(), 14U);
  EXPECT_EQ(series["points"][0]["run"].GetInt(), 15);
  EXPECT_EQ(series["changes"][0]["run"].GetInt(), 20);
  EXPECT_EQ(shell("opbench history '*' --label other --format json").json()["series"].Size(), 0U);
  EXPECT_THAT(shell("opbench history '=*' --format csv").out, HasSubstr("\n'=1+1|"));
  EXPECT_THAT(shell("opbench history steady").err, HasSubstr("did you mean 'steady/*'?"));
}

TEST_F(HistoryCommand, CheckJudgesImportsByDateAndStaysRedUntilAccepted) {
  // The newer nights are imported first, and the very last is kept for later.
  shell("mv night71.json last; opbench import night7*.json; opbench import night[89]*.json");
  const Ending red = shell("opbench check --format json");
  EXPECT_EQ(red.status, 1);
  EXPECT_THAT(red.by_case("verdict"),
              ElementsAre(Pair(kHostileName, "slower"), Pair("steady/8", "same")));
  EXPECT_THAT(red.by_case("evidence"), testing::Each(Pair(_, "history")));
  // Run 1 is the step's first night, which leaves one case of two inconclusive.
  EXPECT_EQ(shell("opbench check 1").status, 3);
  EXPECT_EQ(shell("opbench check 1 --no-strict").status, 0);
  EXPECT_THAT(shell("opbench accept '*' --reason planned && opbench check").out,
              AllOf(HasSubstr("PASS"), HasSubstr("planned"), Not(HasSubstr("blind"))));
  EXPECT_THAT(shell("opbench import last >&2; opbench check --format json").by_case("verdict"),
              testing::Each(Pair(_, "same")));
}

TEST_F(HistoryCommand, MeasuredRunsHaveAHistoryAndSweepsDoNot) {
  const std::string options = " --op scale --shape 784 --threshold 100% >&2; ";
  const Ending history =
      shell("opbench run --lib $V1" + options +
            "opbench sweep --lib $V2 --op scale --shape 784 >&2; opbench run --lib $V2" + options +
            "opbench history 'scale/*' --format json");
  const rapidjson::Document json = history.json();
  EXPECT_EQ(json["series"][0]["points"].Size(), 2U);
  EXPECT_EQ(json["series"][0]["changes"][0]["run"].GetInt(), 3);
  EXPECT_STREQ(json["series"][0]["changes"][0]["evidence"].GetString(), "paired");
}

}  // namespace
}  // namespace opbench::harness
