#include "harness/testing/history.h"

namespace opbench::harness {
namespace {

using testing::HasSubstr;

using testing::ElementsAre;
using testing::Pair;

class ImportCommand : public WithHistory {
 protected:
  // Writes a file for each of these days, and imports it with that date.
  Ending import_days(int first, int last, const std::function<std::string(int day)>& text) {
    std::string script;
    for (int day = first; day <= last; ++day) {
      folder.write(fmt::format("day{}", day), text(day));
      script += fmt::format("opbench import day{0} --date 2026-02-{0:02} >&2 && ", day);
    }
    return shell(script + "opbench check --format json");
  }
};

// Returns hyperfine's CSV for one command at these sizes. Its time grows with the size.
std::string loads(int day, const std::vector<int>& sizes, double factor, bool has_parameters) {
  std::string text = has_parameters ? "command,median,parameter_n\n" : "command,median,other\n";
  for (const int size : sizes)
    text += fmt::format("load,{},{}\n", factor * size * (1000 + day), size);
  return text;
}

TEST_F(ImportCommand, AFileAddsOneRunOnceAndOptionsOnlyFillIn) {
  folder.write("plain.csv", "name,real_time,time_unit\nsum,2,us\n");
  shell(
      "opbench import night98.json plain.csv --commit given --date 2025-05-05; cp plain.csv "
      "again.csv");
  EXPECT_THAT(shell("LC_ALL=de_DE.UTF-8 opbench import again.csv night98.json").out,
              testing::Not(HasSubstr(" imported\n")));
  EXPECT_EQ(shell("opbench query 'SELECT started, git_commit FROM runs' --format csv").out,
            "started,git_commit\n2025-05-05T00:00:00Z,given\n2026-01-01T02:00:00Z,c0000001\n");
  EXPECT_EQ(shell("opbench query 'SELECT counter, value FROM counters' --format csv").out,
            "counter,value\nrows,3\n");
}

TEST_F(ImportCommand, OneBadFileStoresNothingAndOneCutShortIsPartial) {
  const Ending bad =
      shell("echo '{\"a\": ]' > bad.json; opbench import night98.json bad.json; echo $?; ls *.db");
  EXPECT_EQ(bad.out, "2\n");
  EXPECT_THAT(bad.err, HasSubstr("bad.json:1:7: "));
  EXPECT_THAT(shell("opbench import /dev/zero").err, HasSubstr("over the limit of 64 MiB"));
  const Ending cut = shell("head -c 170 night98.json | opbench import /dev/stdin");
  EXPECT_EQ(cut.status, 0);
  EXPECT_THAT(cut.err, HasSubstr("cut short"));
  EXPECT_THAT(shell("opbench check").out, HasSubstr("BROKEN  its file was cut short; 1 new case"));
}

TEST_F(ImportCommand, WhatIsNotStoredAsItStandsIsSaidAloud) {
  folder.write("a.json", R"({"benchmarks": [
      {"name": "f", "family_index": 0, "run_type": "iteration", "real_time": 1},
      {"name": "f", "family_index": 1, "run_type": "iteration", "real_time": 900},
      {"name": "g", "run_type": "warmup", "real_time": 5}]})");
  const Ending ending = shell("opbench import a.json >&2; opbench check --format json");
  EXPECT_THAT(ending.err, testing::AllOf(HasSubstr("stored as \"f #2\""), HasSubstr("\"warmup\"")));
  EXPECT_EQ(ending.coverage(), "new 2, skipped 1");

  folder.write("b.json", R"({"devices": [], "benchmarks": [{"name": "k", "states": [
      {"name": "T=F32", "is_skipped": true, "skip_reason": "Unexpected error: illegal address"}]}]})");
  EXPECT_EQ(shell("opbench import b.json --db b.db && opbench check --db b.db").status, 3);
}

TEST_F(ImportCommand, ANameWithANulByteStaysWhole) {
  folder.write("a.json", R"({"benchmarks": [{"name": "f\u0000g", "real_time": 1}]})");
  EXPECT_EQ(shell("opbench import a.json").status, 0);
  EXPECT_THAT(shell("opbench check --format csv").out,
              testing::AllOf(HasSubstr(std::string("f\0g", 3)), testing::EndsWith("new,,,,,,\n")));
}

TEST_F(ImportCommand, ExportKeepsEveryRepetitionOfAnImport) {
  folder.write("a.json",
               R"({"results": [{"command": "ls", "times": [9, 1, 8, 2, 7, 3, 6, 4, 2.5e-10]}]})");
  const rapidjson::Document exported =
      shell("opbench import a.json --name tools >&2; opbench export --format json").json();
  std::vector<double> times;
  for (const auto& row : exported["benchmarks"].GetArray())
    times.push_back(row["real_time"].GetDouble());
  EXPECT_THAT(
      times, testing::ElementsAre(9e9, 1e9, 8e9, 2e9, 7e9, 3e9, 6e9, 4e9, testing::DoubleEq(0.25)));
  EXPECT_STREQ(exported["context"]["executable"].GetString(), "tools");
}

// Ten cases run for 130 nights. The first gets slower on the 20th night, and all do on the 25th.
TEST_F(ImportCommand, ASlowdownAndAShiftStandUntilTheyAreAccepted) {
  for (int night = 1; night <= 130; ++night) {
    std::string rows =
        fmt::format("2026-01-01 {:02}:{:02}:00\nname,real_time\n", night / 60, night % 60);
    for (int c = 0; c < 10; ++c) {
      const double step = (c == 0 && night >= 20 ? 1.3 : 1) * (night >= 25 ? 3 : 1);
      rows += fmt::format("case{},{}\n", c, step * (1000 + (night * 7 + c * c * night) % 5));
    }
    folder.write(fmt::format("n{:03}.csv", night), rows);
  }
  const auto check = [&](const std::string& before) {
    return shell("{ " + before + "; } >&2 && opbench check");
  };
  const Ending first = check("opbench import n0[01]?.csv n02[0-5].csv");
  EXPECT_EQ(first.status, 3);
  EXPECT_THAT(first.out.substr(0, first.out.find('\n')),
              HasSubstr("the whole run has moved +199% since run 25"));
  const Ending late = check("opbench import n0*.csv n1[01]?.csv");
  EXPECT_EQ(late.status, 3);
  EXPECT_THAT(late.out, testing::AllOf(HasSubstr("since run 25"), HasSubstr("since run 20")));
  EXPECT_EQ(check("opbench accept 'case[1-9]' --reason host; opbench import n120.csv").status, 1);
  const Ending last = check("opbench accept case0 --reason meant; opbench import n1*.csv");
  EXPECT_THAT(last.out, testing::StartsWith("PASS  no slowdown in 10 cases."));
}

TEST_F(ImportCommand, AnEarlyNightThatIsImportedLastChangesNoVerdict) {
  for (int night = 100; night < 340; ++night) {
    const int ns = 1000 + night % 7 + (night >= 120 && night < 300 ? 900 : 0);
    folder.write(fmt::format("{}.json", night),
                 fmt::format(R"({{"context": {{"date": "2{}-01-01T00:00:00Z", "executable": "b"}},
                     "benchmarks": [{{"name": "f", "real_time": {}}}]}})",
                             night, ns));
  }
  const auto verdicts = [&](const std::string& imports) {
    return shell("rm -f *.db; (" + imports +
                 ") >&2; opbench query 'SELECT started, verdict, ratio FROM verdicts JOIN runs "
                 "USING (run) ORDER BY 1' --format csv")
        .out;
  };
  const std::string in_order = verdicts("opbench import ???.json");
  EXPECT_THAT(in_order, HasSubstr("slower"));
  EXPECT_EQ(verdicts("opbench import $(ls ???.json | grep -v 120); opbench import 120.json"),
            in_order);
}

TEST_F(ImportCommand, RowsAreMatchedByTheirParameters) {
  const Ending ending = import_days(1, 9, [](int day) {
    return day < 8 ? loads(day, {10, 100}, 1, true) : loads(day, {1, 10, 100}, 3, true);
  });
  EXPECT_EQ(ending.status, 1);
  EXPECT_THAT(ending.by_case("verdict"),
              ElementsAre(Pair("load (n = 1)", "same"), Pair("load (n = 10)", "slower"),
                          Pair("load (n = 100)", "slower")));
}

// A file without parameters is stored just as earlier releases stored one with them.
TEST_F(ImportCommand, ASeriesWithoutParametersIsCarriedOverWithItsAcceptances) {
  import_days(1, 9, [](int day) { return loads(day, {10, 100}, day < 8 ? 1 : 3, false); });
  shell("opbench accept load --reason meant");
  const Ending ending = import_days(10, 10, [](int day) { return loads(day, {10, 100}, 3, true); });
  EXPECT_THAT(ending.err, HasSubstr("by their order"));
  EXPECT_THAT(ending.by_case("verdict"),
              ElementsAre(Pair("load (n = 10)", "same"), Pair("load (n = 100)", "slower")));
}

TEST_F(ImportCommand, RowsThatCannotBeMatchedAreMissingUntilTheirFilesAreReadAgain) {
  import_days(1, 7, [](int day) { return loads(day, {10, 100}, 1, false); });
  const Ending lost = import_days(8, 9, [](int day) { return loads(day, {1, 10, 100}, 3, true); });
  EXPECT_EQ(lost.status, 3);
  EXPECT_THAT(lost.err, HasSubstr("import the earlier files again"));
  const Ending found = import_days(1, 7, [](int day) { return loads(day, {10, 100}, 1, true); });
  EXPECT_EQ(found.status, 1);
  EXPECT_THAT(found.err, HasSubstr("read again"));
  EXPECT_EQ(found.coverage(), "compared 3");
  EXPECT_THAT(shell("opbench import day1").out, HasSubstr("already there"));
}

TEST_F(ImportCommand, ANewVersionInAsvStartsANewSeries) {
  const auto night = [](int day) {
    return fmt::format(R"({{"commit_hash": "a", "result_columns": ["result", "version"],
                            "results": {{"time_f": [[{}], "{}"]}}}})",
                       (1000 + day) * (day < 8    ? 1
                                       : day < 15 ? 10
                                                  : 30),
                       day < 8 ? "old" : "new");
  };
  EXPECT_EQ(import_days(1, 8, night).coverage(), "new 1");
  EXPECT_EQ(import_days(9, 14, night).status, 0);
  EXPECT_EQ(import_days(15, 16, night).status, 1);
  EXPECT_THAT(shell("opbench compare day7 day8 --format json").by_case("verdict"),
              ElementsAre(Pair("time_f", "new")));
}

TEST_F(ImportCommand, ATimeOfZeroGetsSlowerOnceItPassesTheToolsResolution) {
  const auto night = [](int day) {
    return fmt::format("command,median\nls,{}\n", day < 6 ? 0 : day * (day < 9 ? 1e-5 : 1e-2));
  };
  EXPECT_EQ(import_days(1, 8, night).status, 0);
  EXPECT_EQ(import_days(9, 9, night).status, 3);
  EXPECT_EQ(import_days(10, 10, night).status, 1);
  EXPECT_EQ(shell("opbench compare day1 day10").status, 1);
}

TEST_F(ImportCommand, EachRunThatIsAppendedToAFileIsStoredOnce) {
  std::string file = "Case Name,Execution Time\n";
  const Ending ending = import_days(1, 9, [&](int day) {
    return file += fmt::format("f,{}\ng,{}\n", (day < 8 ? 1000 : 3000) + day, 500);
  });
  EXPECT_THAT(ending.by_case("verdict"), ElementsAre(Pair("f", "slower"), Pair("g", "same")));
  EXPECT_THAT(shell("opbench import day9").out, HasSubstr("already there"));
  EXPECT_EQ(shell("opbench query 'SELECT count(*) AS n FROM runs' --format csv").out, "n\n9\n");
  EXPECT_EQ(shell("opbench import day9 --db b.db && opbench check --db b.db").status, 1);
}

TEST_F(ImportCommand, ACatch2TestThatStopsEarlyTakesItsBenchmarksAlong) {
  const auto night = [](int day) {
    const std::string timed = fmt::format(
        R"(<BenchmarkResults name="x"><mean value="{}"/></BenchmarkResults>)", 1000 + day);
    return fmt::format(
        R"(<Catch><TestCase name="a">{}</TestCase><TestCase name="b">{}</TestCase></Catch>)", timed,
        day == 2   ? "<Skip/>"
        : day == 3 ? R"(<OverallResult success="false"/>)"
                   : timed);
  };
  const Ending skipped = import_days(1, 2, night);
  EXPECT_EQ(skipped.status, 3);
  EXPECT_EQ(skipped.by_case("verdict")["b/x"], "skipped");
  EXPECT_EQ(import_days(3, 3, night).by_case("verdict")["b/x"], "failed");
  EXPECT_EQ(import_days(4, 4, night).status, 0);
  EXPECT_EQ(import_days(5, 5, night).coverage(), "compared 2");
}

TEST_F(ImportCommand, ALeapIsUncheckedOnItsFirstNight) {
  const Ending ending = import_days(1, 8, [](int day) {
    std::string text = fmt::format("name,real_time\nf,{}\n", day < 8 ? 1000 + day : 10000);
    for (int c = 0; c < 20; ++c) text += fmt::format("g{},500\n", c);
    return text;
  });
  EXPECT_EQ(ending.status, 3);
  EXPECT_EQ(ending.coverage(), "compared 20, unchecked 1");
  EXPECT_EQ(shell("opbench check --no-strict").status, 0);
  EXPECT_EQ(shell("opbench accept f --reason meant && opbench check").status, 0);
}

TEST_F(ImportCommand, ExportWritesEveryTimingOrOneRun) {
  shell("opbench import night9[78].json");
  EXPECT_EQ(shell("opbench export | wc -l; opbench export 1 | grep -c \",'=1+1\"").out, "5\n1\n");
  EXPECT_EQ(shell("opbench export --format json").json()["benchmarks"].Size(), 2U);
  EXPECT_EQ(shell("opbench export 9").status, 2);
}

}  // namespace
}  // namespace opbench::harness
