#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "results/exchange/formats.h"

namespace opbench::results {
namespace {

using RowList = std::vector<const BenchmarkRow*>;

struct Benchmark {
  std::string name;
  RowList repetitions = {};
  std::map<std::string, const BenchmarkRow*> aggregates = {};
};

// The benchmark that a row belongs to, and which aggregate of it the row is, if any.
class Classifier {
 public:
  explicit Classifier(const std::vector<BenchmarkRow>& rows) {
    for (const BenchmarkRow& row : rows) names_.insert(row.name);
  }

  std::pair<std::string, std::string> classify(const BenchmarkRow& row) {
    if (row.run_type == "iteration") return {row.name, ""};
    const std::size_t cut = row.name.rfind('_');
    const std::string base = row.name.substr(0, cut);
    const std::string suffix = cut == std::string::npos ? "" : word_of(row.name.substr(cut + 1));
    if (!row.run_type.empty())
      return {row.run_name.empty() ? base : row.run_name,
              row.aggregate.empty() ? "_" + suffix : "_" + row.aggregate};

    // Without a type only the names tell, and a benchmark may be called running_mean. A statistic
    // of the user's own follows the usual ones, with their count of iterations.
    const bool is_usual =
        suffix == "mean" || suffix == "median" || suffix == "stddev" || suffix == "cv";
    const bool has_kin = names_.contains(base) ||
                         (names_.contains(base + "_mean") &&
                          (names_.contains(base + "_stddev") || names_.contains(base + "_median")));
    const bool follows_on = last_ != nullptr && last_->name.starts_with(base + "_") &&
                            last_->iterations == row.iterations &&
                            !names_.contains(row.name + "_mean");
    const bool is_aggregate =
        (is_usual && has_kin) || follows_on || suffix == "bigo" || suffix == "rms";
    last_ = is_aggregate ? &row : nullptr;
    return {is_aggregate ? base : row.name, is_aggregate ? "_" + suffix : ""};
  }

 private:
  std::set<std::string> names_;
  const BenchmarkRow* last_ = nullptr;
};

std::optional<double> nanoseconds_of(const BenchmarkRow& row) {
  static const std::map<std::string, double> units{{"", 1},     {"ns", 1},   {"us", 1e3},
                                                   {"µs", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  if (!units.contains(row.unit))
    throw Malformed(row.offset, fmt::format("time unit \"{}\" is not ns, us, ms or s", row.unit));
  if (!row.real_time) throw Malformed(row.offset, fmt::format("{} has no real_time", row.name));
  const double ns = *row.real_time * units.at(row.unit);
  if (ns < 0) throw Malformed(row.offset, fmt::format("{} has a negative time", row.name));
  return ns < 1e15 ? std::optional(ns) : std::nullopt;
}

ImportedCase case_of(const std::string& name, const RowList& rows, bool are_samples) {
  ImportedCase imported{{name, {}}};
  CaseResult& result = imported.result;
  std::vector<double> times;
  std::map<std::string, std::vector<double>> counters;
  for (const BenchmarkRow* row : rows) {
    if (row->verdict != Verdict::kNew) {
      result.verdict = std::max(result.verdict, row->verdict);
      result.note = row->message;
    } else if (const auto ns = nanoseconds_of(*row)) {
      times.push_back(*ns);
      for (const auto& [counter, value] : row->counters) {
        if (std::isfinite(value)) counters[counter].push_back(value);
      }
    }
  }
  if (result.verdict == Verdict::kFailed) return imported;
  if (times.empty()) {
    if (result.verdict == Verdict::kNew) result.note = "its time is not a number";
    result.verdict = Verdict::kSkipped;
    return imported;
  }
  result = {.name = name, .axes = {}, .time_ns = median(times), .threads_used = rows[0]->threads};
  for (const auto& [counter, values] : counters) imported.counters[counter] = median(values);
  if (const auto rate = imported.counters.find("bytes_per_second"); rate != imported.counters.end())
    result.bytes = std::llround(std::clamp(rate->second * *result.time_ns / 1e9, 0.0, 1e18));
  // Slices are stored as whole nanoseconds, so they must be long, but not too long.
  const double iterations = std::clamp(rows[0]->iterations > 1 ? rows[0]->iterations : 1, 1.0,
                                       std::max(1e17 / std::ranges::max(times), 1.0));
  if (are_samples)
    result.trials = {{0, std::llround(std::min(iterations, 1e15)), {result.threads_used, times}}};
  return imported;
}

}  // namespace

std::vector<ImportedCase> cases_of(const std::vector<BenchmarkRow>& rows) {
  Classifier classifier(rows);
  std::vector<Benchmark> benchmarks;
  std::unordered_map<std::string, std::size_t> places;
  for (const BenchmarkRow& row : rows) {
    if (row.name.empty()) throw Malformed(row.offset, "a benchmark has no name");
    const auto [name, aggregate] = classifier.classify(row);
    const auto [place, is_new] = places.emplace(name, benchmarks.size());
    Benchmark& benchmark =
        is_new ? benchmarks.emplace_back(Benchmark{name}) : benchmarks[place->second];
    if (aggregate.empty()) {
      benchmark.repetitions.push_back(&row);
    } else {
      benchmark.aggregates[aggregate] = &row;
    }
  }
  std::vector<ImportedCase> cases;
  for (const auto& [name, repetitions, aggregates] : benchmarks) {
    const auto middle = aggregates.find(aggregates.contains("_median") ? "_median" : "_mean");
    if (!repetitions.empty()) {
      cases.push_back(case_of(name, repetitions, true));
    } else if (middle != aggregates.end()) {
      cases.push_back(case_of(name, {middle->second}, false));
    }
  }
  return cases;
}

Machine benchmark_machine(int cpus, const std::map<int, double>& caches) {
  if (cpus <= 0) return {};
  std::vector<std::string> levels;
  for (const auto& [level, bytes] : caches)
    levels.push_back(fmt::format("L{} {:.0f}K", level, bytes / 1024));
  return {"unnamed processor", fmt::to_string(fmt::join(levels, " ")), cpus, ""};
}

}  // namespace opbench::results
