#include "harness/testing/history.h"

namespace opbench::harness {
namespace {

using testing::HasSubstr;

using QueryCommand = WithHistory;

TEST_F(QueryCommand, EveryQuestionInTheManualHasAnAnswer) {
  shell(
      "opbench import night9[78].json; run='opbench run --op cube,scale --shape 784,4096 "
      "--threshold 100% --lib';"
      " $run $V1; $run $V2; opbench accept '*' --reason slow; opbench run --lib $FAULTY --op "
      "overruns --shape 8");
  const std::string manual = results::contents(OPBENCH_SOURCE_DIR "/docs/reference/database.md") +
                             results::contents(OPBENCH_SOURCE_DIR "/docs/how-to/query.md");
  int questions = 0;
  for (std::size_t at = 0; (at = manual.find("```sql\n", at)) != std::string::npos; ++questions) {
    at += 7;
    const std::string sql = manual.substr(at, manual.find("```", at) - at);
    folder.write("question", sql);
    const Ending answer = shell(
        "sed 's|sigmoid/forward/float32/28800/never|scale/forward/float32/784/auto|' question | "
        "opbench query - --format json");
    ASSERT_EQ(answer.status, 0) << sql << answer.err;
    EXPECT_GT(answer.json()["rows"].Size(), 0U) << sql;
  }
  EXPECT_EQ(questions, 10);
  // The manual names every view and every column.
  const rapidjson::Document schema = shell("opbench query --schema --format json").json();
  const auto row_of = [&](const std::string& view) {
    const std::size_t start = std::min(manual.find("\n| `" + view + "` |"), manual.size());
    return manual.substr(start, manual.find('\n', start + 1) - start);
  };
  for (const auto& view : schema["views"].GetArray()) {
    std::string row = row_of(view["view"].GetString());
    if (row.find("Those of `runs`") != std::string::npos) row += row_of("runs");
    std::istringstream columns(view["columns"].GetString());
    for (std::string column; std::getline(columns >> std::ws, column, ',');)
      EXPECT_THAT(row, HasSubstr('`' + column + '`'));
  }
}

TEST_F(QueryCommand, NothingCanBeChanged) {
  shell("opbench import night98.json");
  const std::string before = results::contents(folder / "opbench.db");
  for (const std::string sql :
       {"DELETE FROM run", "DELETE FROM runs", "DROP VIEW runs", "PRAGMA user_version = 9",
        "ATTACH 'other' AS o", "VACUUM INTO 'other'", "SELECT 1; DELETE FROM run", "SELEC",
        "SELECT x FROM runs", " ; "}) {
    EXPECT_EQ(shell("opbench query \"" + sql + "\"").status, 2) << sql;
  }
  EXPECT_TRUE(results::contents(folder / "opbench.db") == before);
  EXPECT_FALSE(std::filesystem::exists(folder / "other"));
  EXPECT_THAT(shell("opbench query 'SELECT max(case_name), min(case_name) FROM timings; -- done' "
                    "--format markdown")
                  .out,
              HasSubstr(R"(| steady/8 | =1+1\|\</script\>)"));
}

}  // namespace
}  // namespace opbench::harness
