#pragma once

#include <optional>
#include <stdexcept>
#include <string_view>

#include "results/exchange/imported.h"
#include "results/exchange/json_tree.h"

// The readers of each format. They throw Malformed.
namespace opbench::results {

Imported from_benchmark_json(const Json& root);
Imported from_benchmark_csv(std::string_view text);
Imported from_nvbench(const Json& root);

// One row of Google Benchmark, in either of its formats.
struct BenchmarkRow {
  std::size_t offset = 0;
  std::string name = {};
  std::string run_type = {};  // Old files have none of these three.
  std::string run_name = {};
  std::string aggregate = {};
  // Its family's index and its index in that, which tell benchmarks of one name apart.
  std::pair<int, int> instance = {};
  std::optional<int> repetition = {};
  double iterations = 0;
  int threads = 1;
  std::optional<double> real_time = {};
  std::optional<double> cpu_time = {};
  std::string unit = {};
  Verdict verdict = Verdict::kNew;
  std::string message = {};
  std::map<std::string, double> counters = {};
};

// Adds a case for each benchmark: the median of its repetitions, or without any, its median or
// mean.
void add_cases(const std::vector<BenchmarkRow>& rows, Imported& imported);

// What Google Benchmark says of a machine: its CPUs, and the bytes of each level's data cache.
Machine benchmark_machine(int cpus, const std::map<int, double>& caches);

// Without its folders, whichever way their slashes lean.
std::string program_name(const std::string& path);

// Trimmed, and in lower case.
std::string word_of(std::string_view text);

// The whole of a text, whatever the locale.
std::optional<double> number_in(std::string_view text);

}  // namespace opbench::results
