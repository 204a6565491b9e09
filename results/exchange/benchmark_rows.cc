#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

#include <fmt/ranges.h>

#include "results/exchange/formats.h"
#include "results/judge/estimate.h"

namespace opbench::results {
namespace {

using RowList = std::vector<const BenchmarkRow*>;

struct Benchmark {
  std::string name;
  std::pair<int, int> instance;
  RowList repetitions = {};
  std::map<std::string, const BenchmarkRow*> aggregates = {};
  std::set<std::string> unknown_kinds = {};
  std::set<int> repetition_indices = {};

  // A benchmark gives each repetition once, and then each aggregate once. So a row that comes again
  // is of another benchmark with the same name.
  bool is_past(const BenchmarkRow& row, const std::string& aggregate) const {
    if (!aggregate.empty()) return aggregates.contains(aggregate);
    return row.repetition ? repetition_indices.contains(*row.repetition)
                          : !repetitions.empty() && !aggregates.empty();
  }
};

bool is_of_unknown_kind(const BenchmarkRow& row) {
  return !row.run_type.empty() && row.run_type != "iteration" && row.run_type != "aggregate";
}

const std::map<std::string, double>& time_units() {
  static const std::map<std::string, double> units{{"", 1},     {"ns", 1},   {"us", 1e3},
                                                   {"µs", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  return units;
}

// A Classifier finds the benchmark that a row belongs to, and which aggregate the row is, if any.
class Classifier {
 public:
  explicit Classifier(const std::vector<BenchmarkRow>& rows) {
    for (const BenchmarkRow& row : rows) iterations_[row.name].insert(row.iterations);
  }

  std::pair<std::string, std::string> classify(const BenchmarkRow& row) {
    if (row.run_type == "iteration" || is_of_unknown_kind(row)) return {row.name, ""};
    const std::size_t cut = row.name.rfind('_');
    const std::string base = row.name.substr(0, cut);
    const std::string suffix = cut == std::string::npos ? "" : word_of(row.name.substr(cut + 1));
    if (!row.run_type.empty())
      return {row.run_name.empty() ? base : row.run_name,
              row.aggregate.empty() ? "_" + suffix : "_" + row.aggregate};

    // A row without a type may be a benchmark that is called running_mean or signal_RMS.
    if (is_fit(row, base, suffix)) return {base, "_" + suffix};
    if (is_usual_statistic(row, base, suffix)) {
      last_ = {base, row.iterations};
      return {base, "_" + suffix};
    }
    // A user's own statistic follows the usual ones, and has their count of iterations.
    const auto& [repeated, count] = last_;
    if (count > 0 && count == row.iterations && row.name.starts_with(repeated + "_") &&
        !iterations_.contains(row.name + "_mean"))
      return {repeated, word_of(row.name.substr(repeated.size()))};
    last_ = {};
    return {row.name, ""};
  }

 private:
  // The two rows of a complexity fit have no iterations. One has a formula in place of its unit.
  bool is_fit(const BenchmarkRow& row, const std::string& base, const std::string& suffix) const {
    if ((suffix != "bigo" && suffix != "rms") || row.iterations > 0) return false;
    return !row.real_time || !time_units().contains(row.unit) ||
           iterations_.contains(base + (suffix == "rms" ? "_BigO" : "_RMS"));
  }

  // Statistics come with their repetitions, or at least with each other. Their iterations count the
  // repetitions. In old files they are the first repetition's, or 0.
  bool is_usual_statistic(const BenchmarkRow& row, const std::string& base,
                          const std::string& suffix) const {
    constexpr double kMostRepetitions = 100;
    if (!contains({"mean", "median", "stddev", "cv"}, suffix)) return false;
    const auto has_alike = [&](const std::string& name) {
      const auto found = iterations_.find(name);
      return found != iterations_.end() &&
             (row.iterations == 0 || found->second.contains(row.iterations) ||
              found->second.contains(0));
    };
    const auto found = iterations_.find(base);
    const double repetitions =
        found == iterations_.end() ? 0 : static_cast<double>(found->second.size());
    if (repetitions > 1 && (row.iterations <= repetitions || has_alike(base))) return true;
    const bool may_count =
        repetitions == 0 && row.iterations != 1 && row.iterations <= kMostRepetitions;
    return has_alike(base + "_mean") &&
           (has_alike(base + "_stddev") || (may_count && has_alike(base + "_median")));
  }

  std::map<std::string, std::multiset<double>> iterations_;
  std::pair<std::string, double> last_;  // The row before was a statistic of this benchmark.
};

std::optional<double> nanoseconds_of(const BenchmarkRow& row) {
  const double unit = unit_ns(row);
  if (!row.real_time) throw Malformed(row.offset, fmt::format("{} has no real_time", row.name));
  const double ns = *row.real_time * unit;
  if (ns < 0) throw Malformed(row.offset, fmt::format("{} has a negative time", row.name));
  return ns < 1e15 ? std::optional(ns) : std::nullopt;
}

// Google Benchmark divides a rate by the time on the benchmark's own clock.
double rate_clock_ns(const BenchmarkRow& row, const std::string& name, double real_ns) {
  return uses_cpu_time(name) && row.cpu_time && real_ns > 0
             ? *row.cpu_time * real_ns / *row.real_time
             : real_ns;
}

CaseResult case_of(const std::string& name, const RowList& rows, bool are_samples,
                   std::vector<std::string>& warnings) {
  CaseResult result{name, {}};
  std::vector<double> times;
  std::vector<double> bytes;
  std::map<std::string, std::vector<double>> counters;
  for (const BenchmarkRow* row : rows) {
    if (row->verdict != Verdict::kNew) {
      result.verdict = std::max(result.verdict, row->verdict);
      result.note = row->message;
    } else if (const auto ns = nanoseconds_of(*row)) {
      times.push_back(*ns / row->summed_threads);
      for (const auto& [counter, value] : row->counters) {
        if (std::isfinite(value)) counters[counter].push_back(value);
        if (counter != "bytes_per_second") continue;
        const double moved = value * rate_clock_ns(*row, name, *ns) / 1e9;
        if (std::isfinite(moved)) bytes.push_back(moved);
      }
    }
  }
  if (result.verdict == Verdict::kFailed) return result;
  if (times.empty()) {
    if (result.verdict == Verdict::kNew) result.note = "its time is not a number";
    result.verdict = Verdict::kSkipped;
    return result;
  }
  if (times.size() < rows.size()) {
    warnings.push_back(fmt::format("{} has a time in only {} of its {} repetitions", name,
                                   times.size(), rows.size()));
  }
  result = {.name = name, .params = {}, .value = median(times), .threads_used = rows[0]->threads};
  for (const auto& [counter, values] : counters) result.counters[counter] = median(values);
  if (!bytes.empty()) result.bytes = std::llround(std::clamp(median(bytes), 0.0, 1e18));
  // Slices are stored as whole nanoseconds, so they must be long, but must not overflow.
  const double iterations = std::clamp(rows[0]->iterations > 1 ? rows[0]->iterations : 1, 1.0,
                                       std::max(1e17 / std::ranges::max(times), 1.0));
  if (are_samples)
    result.trials = {{0, std::llround(std::min(iterations, 1e15)), {result.threads_used, times}}};
  return result;
}

// Benchmarks come in the order of their first rows, and namesakes in the order of registration.
std::vector<Benchmark> benchmarks_of(const std::vector<BenchmarkRow>& rows) {
  Classifier classifier(rows);
  std::vector<Benchmark> benchmarks;
  std::map<std::pair<std::string, std::pair<int, int>>, std::size_t> places;
  std::unordered_map<std::string, std::size_t> firsts;
  for (const BenchmarkRow& row : rows) {
    if (row.name.empty()) throw Malformed(row.offset, "a benchmark has no name");
    const auto [name, aggregate] = classifier.classify(row);
    firsts.emplace(name, benchmarks.size());
    const auto [place, is_new] = places.try_emplace({name, row.instance});
    if (is_new || (!is_of_unknown_kind(row) && benchmarks[place->second].is_past(row, aggregate))) {
      place->second = benchmarks.size();
      benchmarks.push_back({name, row.instance});
    }
    Benchmark& benchmark = benchmarks[place->second];
    if (is_of_unknown_kind(row)) {
      benchmark.unknown_kinds.insert(row.run_type);
    } else if (aggregate.empty()) {
      benchmark.repetitions.push_back(&row);
      if (row.repetition) benchmark.repetition_indices.insert(*row.repetition);
    } else {
      benchmark.aggregates[aggregate] = &row;
    }
  }
  std::ranges::stable_sort(benchmarks, {}, [&](const Benchmark& benchmark) {
    return std::pair(firsts.at(benchmark.name), benchmark.instance);
  });
  return benchmarks;
}

}  // namespace

double unit_ns(const BenchmarkRow& row) {
  if (time_units().contains(row.unit)) return time_units().at(row.unit);
  throw Malformed(row.offset, fmt::format("time unit \"{}\" is not ns, us, ms or s", row.unit));
}

bool has_setting(const std::string& name, const std::string& setting) {
  const std::string parts = name + '/';
  return parts.find('/' + setting + '/') != std::string::npos ||
         parts.find('/' + setting + ':') != std::string::npos;
}

bool uses_cpu_time(const std::string& name) {
  return !has_setting(name, "real_time") && !has_setting(name, "manual_time");
}

void add_cases(const std::vector<BenchmarkRow>& rows, Imported& imported) {
  std::vector<std::string>& warnings = imported.warnings;
  for (const Benchmark& benchmark : benchmarks_of(rows)) {
    const std::string& name = benchmark.name;
    const auto& aggregates = benchmark.aggregates;
    const auto middle = aggregates.find(aggregates.contains("_median") ? "_median" : "_mean");
    const bool has_time = !benchmark.repetitions.empty() || middle != aggregates.end();
    const bool is_complexity = aggregates.contains("_bigo") || aggregates.contains("_rms");
    std::string problem;
    if (!benchmark.unknown_kinds.empty()) {
      problem = fmt::format("has a row of the unknown run_type \"{}\", which is not read",
                            *benchmark.unknown_kinds.begin());
    } else if (!has_time && !is_complexity) {
      problem = "has only aggregates that are neither a median nor a mean";
    }
    if (!problem.empty()) warnings.push_back(fmt::format("{} {}", name, problem));
    if (benchmark.repetitions.size() > 1 && benchmark.repetition_indices.empty() &&
        aggregates.empty()) {
      warnings.push_back(fmt::format(
          "{} rows are called {}; they are taken for repetitions, though they have no aggregates",
          benchmark.repetitions.size(), name));
    }
    if (!benchmark.repetitions.empty()) {
      imported.cases.push_back(case_of(name, benchmark.repetitions, true, warnings));
    } else if (has_time) {
      imported.cases.push_back(case_of(name, {middle->second}, false, warnings));
    } else if (!problem.empty()) {
      imported.cases.push_back({name, {}, Verdict::kSkipped, Evidence::kNone, "it " + problem});
    }
  }
}

Machine benchmark_machine(int cpus, const std::map<int, double>& caches) {
  if (cpus <= 0) return {};
  std::vector<std::string> levels;
  for (const auto& [level, bytes] : caches)
    levels.push_back(fmt::format("L{} {:.0f}K", level, bytes / 1024));
  return {"unnamed processor", fmt::to_string(fmt::join(levels, " ")), cpus, ""};
}

}  // namespace opbench::results
