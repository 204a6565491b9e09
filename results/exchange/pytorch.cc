// This reads what PyTorch's operator_benchmark writes. A case has one name in all of its formats.

#include <algorithm>
#include <cmath>
#include <map>

#include "results/exchange/appended.h"
#include "results/exchange/formats.h"

namespace opbench::results {
namespace {

constexpr const char* kProgram = "operator_benchmark";

std::string name_in(const std::string& test, bool is_backward, const std::string& runtime) {
  const bool is_eager = runtime.empty() || runtime == "eager";
  return test + (is_backward ? "_BACKWARD" : "") + (is_eager ? "" : "/" + runtime);
}

double unit_ns_of(const Json& unit) {
  static const std::map<std::string, double> units{{"", 1e3}, {"ns", 1}, {"us", 1e3}, {"ms", 1e6}};
  const auto found = units.find(word_of(unit.text));
  if (found == units.end())
    throw Malformed(unit.offset, "time unit \"" + unit.text + "\" is not ns, us or ms");
  return found->second;
}

// The dashboard's format has a record for each metric of a test. Its `use_compile` is null for the
// JIT, and absent in old files.
void add_record(const Json& record, Imported& imported) {
  const Json& metric = record["metric"];
  if (!word_of(metric["name"].text).ends_with("latency")) return;
  const Json& benchmark = record["benchmark"];
  const auto name_for = [&](const std::string& runtime) {
    return name_in(record["model"]["name"].text, benchmark["mode"].text == "training", runtime);
  };
  const Json& compiles = benchmark["extra_info"]["use_compile"];
  const bool is_jit = !compiles.key.empty() && compiles.kind == Json::Kind::kNull;
  const std::string stem = name_for(compiles.is_true() ? "compile" : "");
  imported.cases.push_back(timed_case({record.offset,
                                       is_jit ? name_for("jit") : stem,
                                       unit_ns_of(metric["unit"]),
                                       {},
                                       numbers_in(metric["benchmark_values"])}));
  imported.stems.push_back(stem);
}

}  // namespace

Imported from_pytorch_json(const Json& root) {
  Imported imported{.library = kProgram};
  for (const Json& test : root.items) {
    if (!test.is_whole) continue;
    if (test["metric"].kind == Json::Kind::kObject) {
      add_record(test, imported);
      continue;
    }
    const std::string name =
        name_in(test["test_name"].text, word_of(test["run"].text) == "backward",
                word_of(test["runtime"].text));
    imported.cases.push_back(timed_case(
        {test.offset, name, unit_ns_of(test["latency unit"]), test["latency"].as_number()}));
  }
  return imported;
}

Imported from_pytorch_csv(const CsvTable& table) {
  Imported imported{.library = kProgram};
  for (const CsvRecord& record : table.records) {
    imported.appended.push_back(timed_case({record.offset, trim(table.field(record, "case name")),
                                            1e3, table.number(record, "execution time")}));
  }
  if (!imported.appended.empty()) imported.cases = split_runs(imported.appended).back();
  return imported;
}

Imported from_pytorch_console(std::string_view text) {
  constexpr std::string_view kTime = " Execution Time (us) :";
  std::vector<Timing> timings;
  std::string test;
  std::string runtime;
  Imported imported{.library = kProgram};
  for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find_first_of("\r\n", at), text.size());
    const std::string line = trim(text.substr(at, end - at));
    const std::size_t time = line.find(kTime);
    if (line.starts_with("# Benchmarking ")) imported.is_partial = true;
    if (line.starts_with("# Mode:")) runtime = word_of(line.substr(7));
    if (line.starts_with("# Name:")) {
      test = trim(line.substr(7));
      timings.push_back({at, "", 1e3});
    }
    if (time == std::string::npos || timings.empty()) continue;
    const auto value = number_in(line.substr(time + kTime.size()));
    if (!value) throw Malformed(at, "the execution time is not a number like 1234.5");
    timings.back().name = name_in(test, line.substr(0, time).ends_with("Backward"), runtime);
    timings.back().repetitions.push_back(*value);
    imported.is_partial = false;
  }
  if (!timings.empty() && timings.back().repetitions.empty()) {
    timings.pop_back();
    imported.is_partial = true;
  }
  for (const Timing& timing : timings) imported.cases.push_back(timed_case(timing));
  return imported;
}

}  // namespace opbench::results
