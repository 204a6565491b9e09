#include <boost/algorithm/string/replace.hpp>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "results/error.h"
#include "results/exchange/imported.h"

namespace opbench::results {
namespace {

struct Sample {
  const char* format;
  std::string text;
  const char* origin;  // It has the library, the date, the commit and the processor.
  const char* cases;
};

std::string cases_in(const Imported& imported) {
  std::vector<std::string> lines;
  for (const CaseResult& c : imported.cases) {
    std::string line = c.value ? fmt::format("{} {:g}", c.name, *c.value)
                               : fmt::format("{} {}: {}", c.name, name_of(c.verdict), c.note);
    for (const Trial& trial : c.trials)
      line += fmt::format(" of {}", trial.candidate.values.size());
    for (const auto& [name, value] : c.counters) line += fmt::format(" {}={}", name, value);
    lines.push_back(line);
  }
  return fmt::to_string(fmt::join(lines, "; "));
}

std::vector<Sample> samples_of_timers() {
  return {
      {"pytest-benchmark", R"({"machine_info": {"cpu": {"brand_raw": "Z80", "count": 2}},
"commit_info": {"id": "abc", "project": "maps"}, "benchmarks": [
 {"name": "t[1]", "fullname": "a.py::t[1]", "extra_info": {"rows": 3, "note": "x"}, "stats": {"median": 9, "data": [1e-6, 5e-6, 2e-6]}},
 {"name": "u", "fullname": "a.py::u", "stats": {"mean": 9, "median": 0.5}}],
"datetime": "2026-03-01T05:07:27.150433+00:00"})",
       "maps 2026-03-01T05:07:27Z abc Z80", "a.py::t[1] 2000 of 3 rows=3; a.py::u 5e+08"},
      {"hyperfine", R"({"results": [
 {"command": "ls -l", "median": 0.002, "user": 0.5, "times": [0.001, 0.002, 0.009], "exit_codes": [0, 0, 0]},
 {"command": "false", "median": 0.001, "times": [0.001], "exit_codes": [1]},
 {"command": "hang", "median": 1, "times": [1, 1], "exit_codes": [0, null]}]})",
       "hyperfine   ",
       "ls -l 2e+06 of 3 user_seconds=0.5; false failed: it exited with 1; hang failed: a signal "
       "ended it"},
      {"hyperfine's CSV", "command,mean,stddev,median,user\n\"a, b\",9,1,0.25,0.5\n",
       "hyperfine   ", "a, b 2.5e+08 user_seconds=0.5"},
      {"hyperfine's parameters", R"({"results": [
 {"command": "load", "median": 1, "parameters": {"rows": "10", "kind": "a"}},
 {"command": "load", "median": 0, "parameter": "7"}]})",
       "hyperfine   ",
       "load (kind = a, rows = 10) 1e+09; load (parameter = 7) 0 resolution_ns=1000000"},
      {"hyperfine's parameters in CSV",
       "command,median,parameter_rows,parameter_kind\nload,1,10,a\n", "hyperfine   ",
       "load (kind = a, rows = 10) 1e+09"},
      {"nanobench's sizes", R"json({"results": [
 {"name": "sort", "complexityN": -1, "median(elapsed)": 1e-9},
 {"name": "sort", "complexityN": 1e+06, "median(elapsed)": 2e-9}]})json",
       "nanobench   ", "sort 1; sort (complexityN = 1000000) 2"},
      {"nanobench", R"json({"results": [
 {"title": "benchmark", "name": "x += x", "batch": 1, "median(elapsed)": 3e-10, "median(instructions)": 2, "median(cpucycles)": 0},
 {"title": "hash", "name": "crc", "batch": 100, "median(elapsed)": 9, "measurements": [{"elapsed": 2e-7}, {"elapsed": 4e-7}]}]})json",
       "nanobench   ", "x += x 0.3 instructions=2; hash/crc 3 of 2"},
      {"nanobench's CSV", R"("title";"name";"unit";"batch";"elapsed";"error %"
"hash";"crc";"byte";100;3e-07;0.01
)",
       "nanobench   ", "hash/crc 3"},
      {"asv", R"({"commit_hash": "abc", "env_name": "venv-py3.11", "date": 1772341647000,
"params": {"cpu": "Z80", "num_cpu": "2"}, "result_columns": ["result", "params", "stats_repeat", "samples"], "results": {
 "S.time_f": [[1e-6, 2e-6, NaN, null], [["1", "2"], ["'a'", "'b'"]], [2, 2, null, null], [[1e-6, 1e-6], null, null, null]],
 "peakmem_x": [[24842240], []], "time_bad": [null, []], "renamed": [[3e-9], [], [5]]}, "version": 2})",
       "asv-venv-py3.11 2026-03-01T05:07:27Z abc Z80",
       "S.time_f(1, 'a') 1000 of 2; S.time_f(1, 'b') 2000; S.time_f(2, 'a') skipped: asv skipped "
       "it; "
       "S.time_f(2, 'b') failed: it failed in asv; time_bad failed: it failed in asv; renamed 3"},
      {"asv 1",
       R"({"commit_hash": "abc", "results": {"time_a": 1e-6, "time_b": {"result": [2e-6], "params": [["7"]]}}})",
       "asv  abc ", "time_a 1000; time_b(7) 2000"}};
}

std::vector<Sample> samples_of_frameworks() {
  return {
      {"Catch2", R"(<?xml version="1.0" encoding="UTF-8"?>
<Catch2TestRun name="tests"><TestCase name="sort&lt;int>"><Section name="ints">
  <BenchmarkResults name="a &amp; b"><!-- ns --><mean value="5.25"/><standardDeviation value="1"/></BenchmarkResults>
 </Section><OverallResult success="true"/></TestCase>
 <TestCase name="bad"><BenchmarkResults name="wrong"><mean value="1"/></BenchmarkResults>
  <BenchmarkResults name="throws"><failed message="no file"/></BenchmarkResults><OverallResult success="false"/></TestCase>
</Catch2TestRun>)",
       "tests   ",
       "sort<int>/ints/a & b 5.25; bad/wrong failed: its test case failed; bad/throws failed: no "
       "file"},
      {"Catch2's skips", R"(<Catch2TestRun name="tests">
 <TestCase name="gpu"><Skip> no device </Skip><OverallResult success="true" skips="1"/></TestCase>
 <TestCase name="avx"><BenchmarkResults name="add"><Skip>too old</Skip><failed message="?"/></BenchmarkResults>
  <OverallResult success="true" skips="1"/></TestCase>
 <TestCase name="setup"><OverallResult success="false"/></TestCase>
</Catch2TestRun>)",
       "tests   ",
       "gpu skipped: no device; avx/add skipped: too old; setup failed: its test case failed"},
      {"PyTorch's runtimes", R"([
 {"benchmark": {"extra_info": {"use_compile": null}}, "model": {"name": "f"}, "metric": {"name": "latency", "benchmark_values": [1]}},
 {"benchmark": {"extra_info": {"use_compile": false}}, "model": {"name": "f"}, "metric": {"name": "latency", "benchmark_values": [2]}},
 {"benchmark": {"extra_info": {"use_compile": true}}, "model": {"name": "f"}, "metric": {"name": "latency", "benchmark_values": [3]}}])",
       "operator_benchmark   ", "f/jit 1000 of 1; f 2000 of 1; f/compile 3000 of 1"},
      {"PyTorch's CSV of two runs", "Case Name,Execution Time\nf,1\ng,2\nf,3\ng,4\n",
       "operator_benchmark   ", "f 3000; g 4000"},
      {"PyTorch",
       R"([{"test_name": "add_M8", "runtime": "Eager", "run": "Forward", "latency": 2.5, "latency unit": "us"},
 {"test_name": "add_M8", "runtime": "JIT", "run": "Backward", "latency": 7, "latency unit": "us"}])",
       "operator_benchmark   ", "add_M8 2500; add_M8_BACKWARD/jit 7000"},
      {"PyTorch's dashboard", R"([
 {"benchmark": {"mode": "training"}, "model": {"name": "add_M8"}, "metric": {"name": "latency", "unit": "us", "benchmark_values": [7]}},
 {"benchmark": {"mode": "training"}, "model": {"name": "add_M8"}, "metric": {"name": "peak memory", "unit": "KB", "benchmark_values": [1]}}])",
       "operator_benchmark   ", "add_M8_BACKWARD 7000 of 1"},
      {"PyTorch's CSV",
       "Benchmarking Framework,Case Name,tag,run_backward,Execution "
       "Time\nPyTorch,add_M8_BACKWARD,short,True,7.0\n",
       "operator_benchmark   ", "add_M8_BACKWARD 7000"},
      {"PyTorch's console", R"([W] a warning
# Benchmarking PyTorch: add
# Mode: Eager
# Name: add_M8
Run: 0, Forward Execution Time (us) : 2.000
Run: 1, Forward Execution Time (us) : 3.000

# Benchmarking PyTorch: add
# Name: add_M8
Backward Execution Time (us) : 7.000
)",
       "operator_benchmark   ", "add_M8 2500 of 2; add_M8_BACKWARD 7000 of 1"}};
}

std::vector<Sample> samples_of_neighbours() {
  std::vector<Sample> samples = samples_of_timers();
  std::ranges::move(samples_of_frameworks(), std::back_inserter(samples));
  return samples;
}

TEST(Neighbours, EachFormatGivesItsCasesHoweverItWasSaved) {
  for (const auto& [format, text, origin, cases] : samples_of_neighbours()) {
    SCOPED_TRACE(format);
    const Imported imported = parse_imported(text, "a");
    EXPECT_EQ(cases_in(imported), cases);
    EXPECT_EQ(fmt::format("{} {} {} {}", imported.library, imported.date, imported.commit,
                          imported.machine.processor),
              origin);
    EXPECT_FALSE(imported.is_partial);
    const std::string saved =
        "\xef\xbb\xbf\n" + boost::replace_all_copy(text, "\n", "\r\n") + "\r\n";
    EXPECT_EQ(parse_imported(saved, "b").uuid, imported.uuid);
  }
}

TEST(Neighbours, JsonOrXmlThatIsCutShortIsPartialOrRefused) {
  for (const Sample& sample : samples_of_neighbours()) {
    if (std::string_view("}]>").find(sample.text.back()) == std::string_view::npos) continue;
    int partial = 0;
    for (std::size_t size = 0; size < sample.text.size(); ++size) {
      try {
        EXPECT_TRUE(parse_imported(sample.text.substr(0, size), "a").is_partial)
            << sample.format << size;
        ++partial;
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), testing::StartsWith("a:"));
      }
    }
    EXPECT_GT(partial, 0) << sample.format;
  }
}

TEST(Neighbours, ACrashInCatch2FailsItsCaseAndKeepsTheEarlierOnes) {
  const std::string start = R"(<Catch2TestRun name="t">
 <TestCase name="a"><BenchmarkResults name="x"><mean value="5"/></BenchmarkResults><OverallResult success="true"/></TestCase>
 <TestCase name="b">)";
  const std::string crash =
      R"(<FatalErrorCondition> SIGSEGV </FatalErrorCondition><OverallResult success="false"/>)";
  EXPECT_EQ(cases_in(parse_imported(
                start + R"(<BenchmarkResults name="y">)" + crash + "</TestCase>", "f")),
            "a/x 5; b/y failed: it crashed: SIGSEGV");
  EXPECT_EQ(cases_in(parse_imported(start + crash, "f")), "a/x 5; b failed: it crashed: SIGSEGV");
}

// Makes a text of a head, one piece many times, and a tail.
std::string repeated(std::string head, const std::string& piece, std::size_t times,
                     const char* tail) {
  for (std::size_t i = 0; i < times; ++i) head += piece;
  return head + tail;
}

TEST(Neighbours, OnlyRoundsMayPassTheLimitOfSize) {
  const std::string head =
      R"({"machine_info": {}, "benchmarks": [{"name": "t", "stats": {"data": [)";
  const std::string round = "\n" + std::string(58, ' ') + "2e-6,";
  const std::size_t rounds = kMostImportedBytes / round.size() + 20000;
  EXPECT_EQ(cases_in(parse_imported(repeated(head, round, rounds, "1]}}]}"), "f")),
            fmt::format("t 2000 of {}", rounds + 1));
  EXPECT_THAT([&] { parse_imported(repeated(head, std::string(1 << 20, ' '), 66, "1]}}]}"), "f"); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("over the limit of 64 MiB")));
  EXPECT_THAT([&] { parse_imported(repeated(head, round, 40000, "\n }]"), "f"); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("f:40002:2: bad JSON")));
}

TEST(Neighbours, AnErrorSaysWhatToWriteInstead) {
  const std::vector<std::pair<std::string, std::string>> errors{
      {R"({"test-run": {"test-cases": []}})", "write them with --reporter xml"},
      {"<testsuites/>", "f:1:1: this XML is not Catch2's"},
      {"\n<Catch>\n</Group>", "f:3:3: bad XML: mismatched tag"},
      {R"({"results": [{"command": "ls"}]})", "ls has no time"},
      {R"({"commit_hash": "a", "results": {"time_a": {"result": [1, 2]}}})",
       "2 results for 1 comb"},
      {"command;median\nls;0,5\n", "f:2:1: median \"0,5\" is not a number"}};
  for (const auto& error : errors)
    EXPECT_THAT([&] { parse_imported(error.first, "f"); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(error.second)));
}

}  // namespace
}  // namespace opbench::results
