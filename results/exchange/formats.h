#pragma once

#include <optional>
#include <string_view>

#include "results/cases/words.h"
#include "results/exchange/csv_table.h"
#include "results/exchange/imported.h"
#include "results/exchange/json_tree.h"

// Each of these functions reads one format, or throws Malformed.
namespace opbench::results {

Imported from_benchmark_json(const Json& root);
Imported from_benchmark_csv(const CsvTable& table);
Imported from_nvbench(const Json& root);
Imported from_pytest_benchmark(const Json& root);
Imported from_hyperfine_json(const Json& root);
Imported from_hyperfine_csv(const CsvTable& table);
Imported from_nanobench_json(const Json& results);
Imported from_nanobench_csv(const CsvTable& table);
Imported from_asv(const Json& root);
// The XML starts at byte `start`, since it allows nothing before its declaration.
Imported from_catch2(std::string_view text, std::size_t start);
Imported from_pytorch_json(const Json& root);
Imported from_pytorch_csv(const CsvTable& table);
Imported from_pytorch_console(std::string_view text);

// These are the times of one benchmark, in a unit of `unit_ns` nanoseconds.
struct Timing {
  std::size_t offset = 0;
  std::string name = {};
  double unit_ns = 1;
  std::optional<double> summary = {};  // The tool's median or mean stands in for repetitions.
  std::vector<double> repetitions = {};
};

// Returns a case whose time is the median of the repetitions. It is skipped if that is no number.
CaseResult timed_case(const Timing& timing);

// Returns "NAME (key = value, ...)", or the name alone if there are no parameters.
std::string with_parameters(const std::string& name,
                            const std::map<std::string, std::string>& parameters);

// Returns the numbers in a list, and none for null.
std::vector<double> numbers_in(const Json& list);
// Returns those members of an object that are finite numbers.
Counters counters_in(const Json& object);
// Returns a count of cores or the like, or 0 if the value is none.
int count_in(const Json& value);
// Returns the value as normal_date() does. It may be absent, but must not be anything else.
std::string date_in(const Json& value);

// This is one row of Google Benchmark's output, in either of its formats.
struct BenchmarkRow {
  std::size_t offset = 0;
  std::string name = {};
  std::string run_type = {};  // Old files have none of these three.
  std::string run_name = {};
  std::string aggregate = {};
  // The family's index and the index within the family tell benchmarks of one name apart.
  std::pair<int, int> instance = {};
  std::optional<int> repetition = {};
  double iterations = 0;
  int threads = 1;
  std::optional<double> real_time = {};
  std::optional<double> cpu_time = {};
  std::string unit = {};
  Verdict verdict = Verdict::kNew;
  std::string message = {};
  Counters counters = {};
  // From version 1.9.0 on, the real time is the sum over the threads, and must be divided by this.
  int summed_threads = 1;
};

// Returns the whole rows of Google Benchmark's JSON.
std::vector<BenchmarkRow> benchmark_rows(const Json& root);

// Returns the nanoseconds in the unit of a row's times.
double unit_ns(const BenchmarkRow& row);

// Returns whether a benchmark's name has a setting, alone as in "/real_time", or with a value as in
// "/threads:2". Letter case counts.
bool has_setting(const std::string& name, const std::string& setting);

// A benchmark's own clock is CPU time, unless its name says that it uses real or manual time.
bool uses_cpu_time(const std::string& name);

// Adds a case for each benchmark. Its time is the median of the repetitions. If there are none, it
// is the benchmark's median or mean row.
void add_cases(const std::vector<BenchmarkRow>& rows, Imported& imported);

// Describes a machine as Google Benchmark does, by its CPUs and each level's bytes of data cache.
Machine benchmark_machine(int cpus, const std::map<int, double>& caches);

// Returns the path without its folders, which either kind of slash may separate.
std::string program_name(const std::string& path);

inline std::string word_of(std::string_view text) { return lower(trim(text)); }
inline auto number_in(std::string_view text) { return parse_number<double>(word_of(text)); }

}  // namespace opbench::results
