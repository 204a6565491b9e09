#include "harness/testing/history.h"

namespace opbench::harness {
namespace {

using testing::HasSubstr;
using SiteCommand = WithHistory;

TEST_F(SiteCommand, AnUpdatedSiteIsTheOneThatAFreshStartWrites) {
  const std::string run = "opbench run --op scale --shape 4096 --threshold 100% --lib ";
  const std::vector<std::pair<std::string, std::string>> steps{
      {"opbench import night7[2-9].json night8[0-9].json", "Wrote 18 of 18"},
      {"opbench import night71.json", "Wrote 1 of 19"},
      {"true", "Wrote 0 of 19"},
      {"opbench import night9*.json", " of 28"},
      {"opbench mute '=1*' --reason soon --until 2999-01-01", " of 28"},
      {"opbench accept '=1*' --reason fine", " of 28"},
      {run + "$V1", "Wrote 1 of 29"},
      {run + "$V2", "Wrote 1 of 30"},
      {"opbench explain 'scale/*'", "Wrote 1 of 30"},
      {"opbench accept 'scale/*' --reason exact", " of 30"}};
  for (const auto& [step, wrote] : steps) {
    shell(step);
    const Ending ending =
        shell("opbench site kept && rm -rf fresh && opbench site fresh >&2 && diff -rq kept fresh");
    EXPECT_EQ(ending.status, 0) << step << ending.out << ending.err;
    EXPECT_THAT(ending.out, HasSubstr(wrote)) << step;
  }
  EXPECT_THAT(
      shell("opbench query \"SELECT case_name, text FROM diagnoses WHERE section = 'cause'\"").out,
      HasSubstr("scale/forward/float32/4096/auto"));
}

TEST_F(SiteCommand, ItReplacesNoFileOfSomeoneElses) {
  EXPECT_THAT(shell("opbench site out").err, HasSubstr("there is no database"));
  shell(
      "opbench import night*.json; mkdir docs pages; echo mine >docs/index.html; echo mine "
      ">pages/CNAME");
  EXPECT_THAT(shell("opbench site docs").err,
              HasSubstr("an index.html that opbench did not write"));
  for (const std::string words : {"docs", "opbench.db", "''", "out --repository nowhere"})
    EXPECT_EQ(shell("opbench site " + words).status, 2) << words;
  EXPECT_EQ(
      shell("opbench site pages >&2; opbench site pages >&2; cat docs/* pages/CNAME; ls -d out")
          .out,
      "mine\nmine\n");
}

TEST_F(SiteCommand, TheOriginIsLinkedOnlyIfItHasTheCommits) {
  shell(
      "git init -q; git -c user.name=a -c user.email=a@b commit -q --allow-empty -m one;"
      " git remote add origin https://me:sesame@example.org/o/r.git; opbench import night*.json");
  const std::string links =
      "opbench site out >&2; grep -o 'https://[^\"]*example.org[^\"]*' out/index.html";
  EXPECT_EQ(shell(links).out, "");
  folder.write("own.json", R"({"benchmarks": [{"name": "steady/8", "real_time": 50}]})");
  EXPECT_EQ(shell("opbench import own.json --commit $(git rev-parse HEAD) >&2; " + links).out,
            "https://example.org/o/r/commit/{to}\nhttps://example.org/o/r/compare/{from}...{to}\n");
}

}  // namespace
}  // namespace opbench::harness
