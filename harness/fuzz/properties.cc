#include "harness/fuzz/properties.h"

#include <array>
#include <cmath>
#include <set>
#include <stdexcept>

#include <opbench/ops/shape.h>

#include "harness/cases/quantities.h"
#include "harness/cases/selection.h"
#include "harness/cases/shards.h"
#include "results/cases/shapes.h"
#include "results/exchange/imported.h"

namespace opbench::harness {
namespace {

void require(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

template <class Work>
bool is_taken(const Work& work) {
  try {
    work();
    return true;
  } catch (const InputError& error) {
    require(*error.what() != '\0', "a refusal has a reason");
    return false;
  }
}

bool check_shapes(const std::string& text) {
  Values shapes;
  const bool taken = is_taken([&] { shapes = results::parse_shapes(text); });
  require(taken != shapes.empty(), "what is taken has a shape");
  for (const std::string& name : shapes) {
    const ops::Shape shape(results::extents_of(name));
    require(shape.elements() >= 1 && shape.elements() <= ops::Shape::kMaxElements,
            "a shape is within bounds");
    require(results::parse_shapes(to_string(shape)) == Values{name},
            "a shape reads back from its name");
  }
  return taken;
}

bool check_selectors(const std::string& text) {
  bool taken = false;
  for (const Axis& axis : all_axes()) {
    // Any text is a valid glob, so the op axis proves nothing.
    Selection selection;
    if (!is_taken([&] { selection.set_axis(axis.key, {text}); }) || axis.key == "op") continue;
    taken = true;
    Selection again;
    again.set_axis(axis.key, selection.values(axis.key));
    require(again.values(axis.key) == selection.values(axis.key),
            "values read back from their names");
  }
  taken |= is_taken([&] { parse_case_name(text); });
  taken |= is_taken([&] {
    require(parse_shard(text).number <= parse_shard(text).count, "a shard is one of its count");
  });
  taken |= is_taken([&] { require(parse_seconds(text) >= 0, "a time is not negative"); });
  taken |= is_taken([&] { require(parse_threshold(text) >= 0, "a threshold is not negative"); });
  is_taken([&] { Selection().set_attribute("scalar", {text}); });
  taken |= is_taken([&] { parse_past_day(text); });
  return taken;
}

bool check_imports(const std::string& text) {
  results::Imported imported;
  if (!is_taken([&] { imported = results::parse_imported(text, "file"); })) return false;
  require(!imported.cases.empty(), "a file that is taken has a case");
  require(imported.date == results::normal_date(imported.date), "a date is in its normal form");
  std::set<std::string> names;
  for (const CaseResult& result : imported.cases) {
    require(!result.name.empty() && names.insert(result.name).second,
            "each case has a name of its own");
    require(result.value.has_value() == (result.verdict == Verdict::kNew),
            "a case has a time, or says why not");
    require(std::isfinite(result.value.value_or(0)) && result.value.value_or(0) >= 0,
            "a time is finite");
    for (const auto& entry : result.counters)
      require(!std::isnan(entry.second), "a counter is a number");
  }
  return true;
}

}  // namespace

std::span<const Parser> parsers() {
  static const std::array all{
      Parser{"shapes", check_shapes, {"784", "1x3x28x28", "2^6..2^22", " 2^56 ", "10 X 3×2^4"}},
      Parser{"selectors",
             check_selectors,
             {"float32,INT8", "AlwaysOMP, never", "dense+csr,row_sparse", "0.01,10%",
              "grain:32768,ours", "784,2^6..2^9", "2/4", "45m", "2027-01-31",
              "add/forward/float32/8x8/auto/storage=csr/density=0.1/scalar=2.0"}},
      Parser{
          "imports",
          check_imports,
          {R"({"context": {"date": "2024-11-21T15:44:33+01:00", "executable": "./b", "num_cpus": 2,
                  "caches": [{"type": "Data", "level": 1, "size": 32768}]}, "benchmarks": [
                  {"name": "a/8", "run_name": "a/8", "run_type": "iteration", "iterations": 10, "threads": 2,
                   "real_time": 1.5e3, "time_unit": "us", "bytes_per_second": 1e9, "rows": NaN},
                  {"name": "b_mean", "run_name": "b", "run_type": "aggregate", "aggregate_name": "mean",
                   "real_time": 2, "time_unit": "ms"},
                  {"name": "c", "error_occurred": true, "error_message": "no"}, {"name": "a_BigO", "big_o": "N"}]})",
           "06/13/18 13:02:42\nRun on (8 X 2500 MHz CPU s)\n  L1 Data 32K (x4)\n"
           "name,iterations,real_time,cpu_time,time_unit,bytes_per_second,error_occurred,error_"
           "message,\"rows\"\n"
           "\"a,\"\"8\",1000,12.5,12.4,ns,1e9,,,7\n\"b_median\",3,1.25,1.24,us,,,,\n\"c\",,,,,,"
           "true,\"no\",\n",
           R"({"devices": [{"name": "T4"}], "benchmarks": [{"name": "copy", "states": [
                  {"name": "T=U8", "summaries": [{"tag": "nv/cold/time/gpu/mean", "data": [{"name": "value", "value": "0.5"}]}]},
                  {"name": "T=U9", "is_skipped": true, "skip_reason": "wide"}]}]})",
           R"({"machine_info": {"cpu": {"count": 2}}, "benchmarks": [{"name": "t", "stats": {"data": [1e-6, 2]}}]})",
           R"({"results": [{"command": "ls", "user": 1, "times": [0.1], "exit_codes": [0]}]})",
           R"json([{"name": "x", "batch": 8, "median(elapsed)": 3e-9, "median(cpucycles)": 2}])json",
           R"({"commit_hash": "a", "date": 17e11, "result_columns": ["result", "params", "samples"],
               "results": {"time_f": [[1e-6, null], [["1", "2"]], [[1, 2]]]}})",
           R"(<Catch><TestCase name="a"><BenchmarkResults name="b"><mean value="5"/></BenchmarkResults>
              <OverallResult success="true"/></TestCase></Catch>)",
           R"(<Catch><TestCase name="a"><Skip>no</Skip></TestCase><TestCase name="b">
              <BenchmarkResults name="c"><FatalErrorCondition>SIGSEGV</FatalErrorCondition></TestCase>)",
           "command,median,parameter_n\nls,0,1\nls,2,2\nTotal,2,\n",
           "Case Name,Execution Time\nf,1\ng,2\nf,3\ng,4\n",
           R"([{"test_name": "add", "run": "Backward", "latency": 2.5, "latency unit": "us"}])",
           "# Mode: JIT\n# Name: add\nForward Execution Time (us) : 2.0\n"}}};
  return all;
}

}  // namespace opbench::harness
