#pragma once

#include <optional>
#include <string_view>

#include "results/cases/words.h"
#include "results/exchange/imported.h"
#include "results/exchange/json_tree.h"

// Each of these functions reads one format, or throws Malformed.
namespace opbench::results {

Imported from_benchmark_json(const Json& root);
Imported from_benchmark_csv(std::string_view text);
Imported from_nvbench(const Json& root);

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
};

// Returns the whole rows of Google Benchmark's JSON.
std::vector<BenchmarkRow> benchmark_rows(const Json& root);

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
