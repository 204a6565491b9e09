#include "harness/subjects/program/fresh.h"

#include <fmt/format.h>

#include "harness/system/cpus.h"
#include "results/exchange/formats.h"

namespace opbench::harness {
namespace {

constexpr double kRepetitionSeconds = 0.0002;
// A new team needs some milliseconds to spread over the cores.
constexpr double kTeamRepetitionSeconds = 0.004;

// A process of a quick benchmark lasts a few milliseconds, of which half is its start.
int repetitions_for(const Turn& turn) {
  if (turn.is_probe || turn.probe_seconds > 0.5) return 1;
  return std::clamp(static_cast<int>(0.03 / turn.probe_seconds), 2, 8);
}

// Google Benchmark reads extended POSIX expressions, in which ] and } must stay bare.
std::string pattern_for(const std::string& name) {
  std::string pattern = "^";
  for (const char c : name) {
    if (std::string_view(R"(.[\()*+?{|^$)").find(c) != std::string_view::npos) pattern += '\\';
    pattern += c;
  }
  return pattern + '$';
}

std::optional<CaseResult> read_result(const std::string& json, const Benchmark& benchmark,
                                      bool wants_real_time) {
  results::Imported imported;
  try {
    std::vector<results::BenchmarkRow> rows = benchmark_rows(results::parse_json(json));
    for (results::BenchmarkRow& row : rows) {
      if (!wants_real_time && results::uses_cpu_time(benchmark.name)) row.real_time = row.cpu_time;
    }
    add_cases(rows, imported);
  } catch (const results::Malformed&) {
    return std::nullopt;
  }
  std::erase_if(imported.cases, [&](const CaseResult& c) { return c.name != benchmark.name; });
  if (benchmark.namesakes >= imported.cases.size()) return std::nullopt;
  return imported.cases[benchmark.namesakes];
}

Outcome run_once(const Executable& executable, const Benchmark& benchmark, int openmp_threads,
                 const Turn& turn) {
  const MemoryFile json("opbench-results");
  const double seconds = turn.has_threads ? kTeamRepetitionSeconds : kRepetitionSeconds;
  Launch launch(executable,
                {flags_to_run(executable, benchmark.name, json, seconds, repetitions_for(turn)),
                 turn.heap_offset, openmp_threads});
  if (turn.has_threads && openmp_threads != 1) launch.spread_new_threads();
  const int status = launch.finish();
  const auto result = read_result(json.text(), benchmark, openmp_threads > 0);
  if (result && result->verdict == Verdict::kFailed)
    return {Outcome::Status::kFailed, result->note};
  if (status != 0) throw ProgramFault(launch.describe_end());
  if (!result) throw ProgramFault("the program lists it, but wrote no result for it");
  if (!result->value) return {Outcome::Status::kSkipped, result->note};

  // Noise only adds time, so the fastest repetition counts.
  results::Trial trial = result->trials.empty() ? results::Trial{.candidate = {1, {*result->value}}}
                                                : result->trials[0];
  const int team = openmp_threads > 0 ? openmp_threads : default_team();
  trial.candidate = {
      result->threads_used == 1 && launch.has_had_threads() ? team : result->threads_used,
      {std::ranges::min(trial.candidate.values)}};
  return {.trial = trial,
          .bytes = result->bytes,
          .counters = result->counters,
          .unarchived = launch.unarchived()};
}

}  // namespace

Runner fresh_runner(const Executable& executable, const Benchmark& benchmark, int openmp_threads) {
  return [&executable, &benchmark, openmp_threads](const Turn& turn) {
    return run_once(executable, benchmark, openmp_threads, turn);
  };
}

// A time without a unit is the one form that every version takes. From 1.8 on it draws a warning.
Values flags_to_run(const Executable& executable, const std::string& name,
                    const MemoryFile& results, double seconds, int repetitions) {
  Values flags{"--benchmark_filter=" + pattern_for(name), "--benchmark_out=" + results.path(),
               "--benchmark_out_format=json"};
  const auto add_default = [&](const std::string& flag, auto value) {
    const auto is_it = [&](const std::string& word) { return word.starts_with(flag); };
    if (std::ranges::none_of(executable.arguments, is_it))
      flags.push_back(fmt::format("{}{}", flag, value));
  };
  add_default("--benchmark_min_time=", seconds);
  add_default("--benchmark_repetitions=", repetitions);
  return flags;
}

}  // namespace opbench::harness
