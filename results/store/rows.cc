#include "results/store/rows.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace opbench::results {
namespace {

constexpr std::size_t kKeptRounds = 6;

std::size_t processes_kept(Verdict verdict) {
  if (verdict == Verdict::kSlower || verdict == Verdict::kFaster) return 7;
  return verdict == Verdict::kInconclusive ? 2 : 1;
}

std::optional<std::string> slices_of(const Series& series, std::int64_t iterations) {
  if (series.ns.empty()) return std::nullopt;
  std::vector<std::int64_t> slices;
  for (const double ns : std::span(series.ns).first(std::min(series.ns.size(), kKeptRounds)))
    slices.push_back(std::llround(ns * static_cast<double>(iterations)));
  return fmt::format("[{}]", fmt::join(slices, ","));
}

}  // namespace

std::int64_t store_machine(Database& database, const Machine& machine) {
  const std::string kind = machine.kind();
  database.run("INSERT OR IGNORE INTO machine VALUES (NULL, ?, ?, ?, ?, ?)", kind,
               machine.processor, machine.caches, machine.cores, or_null(machine.gpu));
  return database.value<std::int64_t>("SELECT id FROM machine WHERE kind = ?", kind).value();
}

void store_trials(Database& database, std::int64_t run, std::int64_t case_id,
                  const CaseResult& result) {
  const std::size_t kept = std::min(result.trials.size(), processes_kept(result.verdict));
  for (const Trial& trial : std::span(result.trials).first(kept)) {
    database.run("INSERT INTO trial VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", run, case_id,
                 trial.process, trial.iterations, trial.candidate.threads,
                 slices_of(trial.candidate, trial.iterations),
                 trial.baseline.ns.empty() ? std::nullopt : std::optional(trial.baseline.threads),
                 slices_of(trial.baseline, trial.iterations), or_null(trial.distrust));
  }
}

// The order is a hash of the case, so each night picks the same ones from all over the suite.
void store_gauge(Database& database, std::int64_t run) {
  database.run(
      "INSERT OR REPLACE INTO gauge SELECT run_id, case_id, time_ns, verdict FROM result WHERE "
      "run_id = ? AND time_ns > 0"
      " ORDER BY case_id * 2654435761 % 4294967296 LIMIT 64",
      run);
}

}  // namespace opbench::results
