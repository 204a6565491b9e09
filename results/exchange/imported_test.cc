#include "results/exchange/imported.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "results/error.h"
#include "results/exchange/export.h"
#include "results/exchange/formats.h"
#include "results/testing/examples.h"

namespace opbench::results {
namespace {

using testing::ElementsAre;

constexpr const char* kJson = R"({
"context": {"date": "2026-03-01T01:30:00+02:00", "executable": "C:\\out\\maps.exe", "num_cpus": 4, "git_commit": "abc",
            "caches": [{"type": "Data", "level": 1, "size": 32768}, {"type": "Instruction", "level": 1, "size": 1024}]},
"benchmarks": [
 {"name": "find<int, 2>/8", "run_type": "iteration", "iterations": 10, "real_time": 3, "cpu_time": 9, "time_unit": "us", "hits": NaN},
 {"name": "find<int, 2>/8", "run_type": "iteration", "iterations": 10, "real_time": 1, "cpu_time": 9, "time_unit": "us", "hits": 4},
 {"name": "find<int, 2>/8_mean", "run_name": "find<int, 2>/8", "run_type": "aggregate", "aggregate_name": "mean", "real_time": 77, "time_unit": "us"},
 {"name": "find_BigO", "run_name": "find", "run_type": "aggregate", "aggregate_name": "BigO", "big_o": "N", "time_unit": "ns"},
 {"name": "sort_mean", "run_name": "sort", "run_type": "aggregate", "aggregate_name": "mean", "real_time": 6, "time_unit": "ms"},
 {"name": "sort_median", "run_name": "sort", "run_type": "aggregate", "aggregate_name": "median", "real_time": 5, "time_unit": "ms"},
 {"name": "open", "run_type": "iteration", "error_occurred": true, "error_message": "no file", "real_time": 0},
 {"name": "avx", "run_type": "iteration", "skipped": true, "skip_message": "no AVX", "real_time": 0}
]})";

constexpr const char* kCsv = R"(2018/06/13-13:02:42
Running ./old
Run on (8 X 2300 MHz CPU s)
CPU Caches:
  L1 Data 32K (x4)
name,iterations,real_time,cpu_time,time_unit,bytes_per_second,items_per_second,label,error_occurred,error_message,"rows"
"copy ""a"", b",100,2,9,us,1e9,,,,,7
"running_mean",100,5,9,ns,,,,,,
"hash_mean",3,40,9,ns,,,,,,
"hash_stddev",3,1,9,ns,,,,,,
"hash_max",3,90,9,ns,,,,,,
"hash_big",500,60,9,ns,,,,,,
"hash_BigO",,2,2,N,,,,,,
"open",,,,,,,,true,"no file"
)";

std::vector<std::string> summary_of(const Imported& imported) {
  std::vector<std::string> lines;
  for (const CaseResult& c : imported.cases)
    lines.push_back(c.value ? fmt::format("{}: {}", c.name, *c.value)
                            : fmt::format("{}: {}, {}", c.name, name_of(c.verdict), c.note));
  return lines;
}

TEST(Import, JsonGivesOneWallTimeForEachBenchmark) {
  const Imported imported = parse_imported(kJson, "in/a.json");
  EXPECT_THAT(summary_of(imported), ElementsAre("find<int, 2>/8: 2000", "sort: 5000000",
                                                "open: failed, no file", "avx: skipped, no AVX"));
  EXPECT_THAT(imported.cases[0].trials.at(0).candidate.values, ElementsAre(3000, 1000));
  EXPECT_THAT(imported.cases[0].counters, ElementsAre(testing::Pair("hits", 4)));
  EXPECT_TRUE(imported.cases[1].trials.empty());
  EXPECT_EQ(fmt::format("{} {} {} {}", imported.date, imported.library, imported.commit,
                        imported.machine.kind()),
            "2026-02-28T23:30:00Z maps.exe abc unnamed processor, 4 cores, L1 32K");
}

TEST(Import, CsvTellsAggregatesByTheirNames) {
  const Imported imported = parse_imported(kCsv, "a.csv");
  EXPECT_THAT(summary_of(imported),
              ElementsAre("copy \"a\", b: 2000", "running_mean: 5", "hash: 40", "hash_big: 60",
                          "open: failed, no file"));
  EXPECT_EQ(imported.cases[0].bytes, 9000);
  EXPECT_EQ(imported.cases[0].counters.at("rows"), 7);
  EXPECT_EQ(fmt::format("{} {} {}", imported.date, imported.library, imported.machine.kind()),
            "2018-06-13T13:02:42Z old unnamed processor, 8 cores, L1 32K");
}

TEST(Import, ATimedRowThatIsOnlyNamedLikeAnAggregateIsACase) {
  EXPECT_THAT(
      summary_of(parse_imported("name,iterations,real_time\nx,900,1\nx_mean,800,2\nx_median,700,3\n"
                                "x_RMS,600,4\ny_BigO,500,5\n",
                                "a")),
      ElementsAre("x: 1", "x_mean: 2", "x_median: 3", "x_RMS: 4", "y_BigO: 5"));
  EXPECT_THAT(summary_of(parse_imported("name,real_time\nx,1\nx_mean,2\nx_RMS,4\n", "a")),
              ElementsAre("x: 1", "x_mean: 2", "x_RMS: 4"));
}

TEST(Import, ASpreadsheetsTotalIsLeftOutWithAWarning) {
  const std::string rows = "name,iterations,real_time,time_unit\nf,10,1,ns\ng,10,2,ns\n";
  for (const char* total : {"Total,20,3,\n", "TOTAL:,,3", "Average,10,1.5,ns\n", "Total,,,\n"}) {
    const Imported imported = parse_imported(rows + total, "a");
    EXPECT_THAT(summary_of(imported), ElementsAre("f: 1", "g: 2")) << total;
    EXPECT_THAT(imported.warnings, ElementsAre(testing::HasSubstr("sums up"))) << total;
    EXPECT_FALSE(imported.is_partial) << total;
  }
  EXPECT_THAT(summary_of(parse_imported(rows + "sum,10,7,ns\n", "a")),
              ElementsAre("f: 1", "g: 2", "sum: 7"));
}

TEST(Import, ASettingIsAWholePartOfTheNameAfterTheFirst) {
  EXPECT_TRUE(has_setting("f/8/manual_time", "manual_time"));
  EXPECT_TRUE(has_setting("f/real_time/threads:2", "threads"));
  EXPECT_FALSE(has_setting("real_time/8", "real_time"));
  EXPECT_FALSE(has_setting("f/real_time_clock", "real_time"));
}

TEST(Import, NvbenchGivesTheGpusTime) {
  const Imported imported =
      parse_imported(R"({"devices": [{"name": "T4"}], "benchmarks": [{"name": "copy", "states": [
      {"name": "Device=0 T=U8", "summaries": [{"tag": "nv/cold/walltime", "data": [{"name": "value", "value": "11"}]},
                                              {"tag": "nv/cold/time/gpu/mean", "data": [{"name": "value", "value": "0.5"}]}]},
      {"name": "Device=0 T=F64", "summaries": null, "is_skipped": true, "skip_reason": "too wide"}]}]})",
                     "a");
  EXPECT_THAT(summary_of(imported), ElementsAre("copy/Device=0 T=U8: 500000000",
                                                "copy/Device=0 T=F64: skipped, too wide"));
  EXPECT_EQ(imported.machine.kind(), "T4");
}

TEST(Import, ARateIsPerCpuSecondUnlessTheNameSaysOtherwise) {
  const Imported imported = parse_imported(
      "name,real_time,cpu_time,time_unit,bytes_per_second\n"
      "f,2,8,us,1e9\nf/real_time,2,8,us,1e9\nf/manual_time/"
      "threads:2,2,8,us,1e9\nreal_time,2,8,us,1e9\n",
      "a");
  std::vector<std::int64_t> bytes;
  for (const CaseResult& c : imported.cases) bytes.push_back(c.bytes);
  EXPECT_THAT(bytes, ElementsAre(8000, 2000, 2000, 8000));
}

TEST(Import, BenchmarksOfOneNameStayApart) {
  const auto rows = [](const std::string& first, const std::string& second) {
    return fmt::format(R"({{"benchmarks": [{{"name": "f", "real_time": 1, {}}},
                                           {{"name": "f", "real_time": 9, {}}}]}})",
                       first, second);
  };
  const std::vector<std::string> files{
      rows(R"("family_index": 0)", R"("family_index": 1)"),
      rows(R"("per_family_instance_index": 0)", R"("per_family_instance_index": 1)"),
      rows(R"("repetition_index": 0)", R"("repetition_index": 0)"),
      "name,real_time\nf,1\nf,1\nf_mean,1\nf,9\nf,9\nf_mean,9\n",
      R"({"devices": [], "benchmarks": [{"name": "f", "states": [
         {"summaries": [{"tag": "nv/cold/time/gpu/mean", "data": [{"name": "value", "value": 1e-9}]}]},
         {"summaries": [{"tag": "nv/cold/time/gpu/mean", "data": [{"name": "value", "value": 9e-9}]}]}]}]})"};
  for (const std::string& file : files) {
    const Imported imported = parse_imported(file, "a");
    EXPECT_THAT(summary_of(imported), ElementsAre("f: 1", "f #2: 9")) << file;
    EXPECT_EQ(imported.warnings.size(), 1U) << file;
  }
  // With random interleaving, the later one may come first.
  EXPECT_THAT(summary_of(parse_imported(rows(R"("family_index": 1)", R"("family_index": 0)"), "a")),
              ElementsAre("f: 9", "f #2: 1"));
  EXPECT_THAT(parse_imported("name,real_time\nf,1\nf,9\n", "a").warnings,
              ElementsAre(testing::HasSubstr("taken for repetitions")));
  EXPECT_THAT(parse_imported(kJson, "a").warnings, ElementsAre());
}

TEST(Import, HowAFileWasSavedChangesNothing) {
  for (const std::string clean : {kJson, kCsv}) {
    std::string saved = "\xef\xbb\xbf" + clean + "\n\n";
    for (const auto& [from, to] : {std::pair("\n", "\r\n"),
                                   {"\"us\"", "\"US\""},
                                   {",us,", ",Us,"},
                                   {",true,", ",TRUE,"},
                                   {"\"aggregate\"", "\"Aggregate\""}})
      boost::replace_all(saved, from, to);
    EXPECT_EQ(summary_of(parse_imported(saved, "b")), summary_of(parse_imported(clean, "a")));
    EXPECT_EQ(parse_imported(saved, "b").uuid, parse_imported(clean, "a").uuid);
  }
}

TEST(Import, AFileCutAnywhereKeepsItsWholeRows) {
  const std::string whole = kJson;
  const std::size_t first_row_ends = whole.find("NaN}") + 4;
  for (std::size_t size = 0; size < whole.size(); ++size) {
    if (size < first_row_ends) {
      EXPECT_THROW(parse_imported(whole.substr(0, size), "a"), InputError) << size;
      continue;
    }
    const Imported cut = parse_imported(whole.substr(0, size), "a");
    EXPECT_TRUE(cut.is_partial) << size;
    EXPECT_EQ(cut.cases[0].value,
              size < whole.find("4},\n {\"name\": \"find<int, 2>/8_mean") + 2 ? 3000 : 2000)
        << size;
  }
  const Imported csv =
      parse_imported(std::string_view(kCsv).substr(0, std::string_view(kCsv).find(",9,ns")), "a");
  EXPECT_TRUE(csv.is_partial);
  EXPECT_EQ(csv.cases.size(), 1U);
}

TEST(Import, WhatIsNoResultFileIsRefusedWithThePosition) {
  const std::vector<std::pair<std::string, std::string>> errors{
      {"", "f:1:1: it is empty"},
      {"hello\nworld\n", "f:1:1: it is not a file of results"},
      {"[log] ready\r\nRun on (2 X\r\n{\r\n \"context\": {}}",
       "f:1:1: console text stands above the JSON, which starts in line 3"},
      {"\n {\"a\": 1}", "f:2:2: this JSON has no list of benchmarks"},
      {"{\"benchmarks\": [\n{\"name\": \"a\" \"real_time\": 1}]}", "f:2:14: bad JSON"},
      {"{\"benchmarks\": [{\"name\": \"a\", \"real_time\": 1}]} x", "bad JSON"},
      {"{\"benchmarks\": [\n{\"name\": \"a\", \"real_time\": 1, \"time_unit\": \"h\"}]}",
       "f:2:2: time unit \"h\""},
      {"{\"benchmarks\": [{\"name\": \"a\", \"real_time\": -1}]}", "negative time"},
      {"{\"benchmarks\": []}", "holds no result"},
      {"name;real_time\na;1\nb;1,5\n", "f:3:1: real_time \"1,5\" is not a number"},
      {std::string(100000, '['), "f:1:34: it nests more than 32 deep"}};
  for (const auto& error : errors)
    EXPECT_THAT([&] { parse_imported(error.first, "f"); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(error.second)));
}

TEST(Export, ComesBackThroughImport) {
  const results::Run run{
      example_info(),
      {example_case("relu", "auto", Verdict::kSame), example_case("add", "auto", Verdict::kFailed)},
      {}};
  const Imported back = parse_imported(to_benchmark_json(run), "a");
  EXPECT_THAT(summary_of(back), ElementsAre("relu/forward/float32/28800/auto: 41200"));
  EXPECT_EQ(back.cases[0].bytes, 230400);
  EXPECT_EQ(back.date + back.commit + back.machine.kind(),
            run.info.started + run.info.git_commit + run.info.machine.kind());
}

}  // namespace
}  // namespace opbench::results
