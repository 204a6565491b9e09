#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "results/run.h"
#include "results/store/sqlite.h"

// What cases are measured against, and what has been seen of them since.
namespace opbench::results {

struct Baseline {
  Axes axes;
  Build build;
  std::int64_t run = 0;  // In which it became the baseline.
  std::int64_t case_id = 0;
};

// The baselines in force for a library on a kind of machine, by case name. A run that is resumed
// leaves out the moves that it made itself.
std::map<std::string, Baseline> read_baselines(Database& database, const std::string& library,
                                               const Machine& machine, std::int64_t resumed = 0);

struct PastTiming {
  std::int64_t run = 0;
  double ns = 0;
  int threads = 1;
};

struct Past {
  // Newest first: the baseline's own run, and later ones that a pair found as fast. Those that
  // history judged are left out, or it would learn only what it had let through.
  std::vector<PastTiming> timings = {};
  // The latest run that found it slower, unless one has cleared it since.
  std::optional<std::int64_t> slower_in = {};
};

// From the runs that were like `tonight`: its kind of machine, instruction set and OpenMP settings.
Past read_past(Database& database, const Baseline& baseline, const RunInfo& tonight);

}  // namespace opbench::results
