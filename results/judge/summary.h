#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "results/run.h"

namespace opbench::results {

// The process's exit status. A greater one outranks a lesser.
enum class Status { kClean = 0, kFindings = 1, kBadInput = 2, kBroken = 3 };

// Auto's record on one dtype, under one policy. Rates and regrets count only decisions timed on
// trusted cores.
struct OmpScore {
  std::string dtype;
  std::string policy;
  int decisions = 0;
  int wrong = 0;
  int inconclusive = 0;
  int scored = 0;
  double success_rate = 0;
  double near_rate = 0;    // The share within 10% of the faster mode.
  double mean_regret = 0;  // Geometric.
  double worst_regret = 0;
};

struct Summary {
  Status status = Status::kClean;
  std::map<Verdict, std::int64_t> verdicts;
  std::int64_t wrong_decisions = 0;
  // Those of the slowdowns and wrong decisions that are accepted or muted.
  std::int64_t waived_slowdowns = 0;
  std::int64_t waived_decisions = 0;
  std::optional<Interval> geomean;  // Of all cases that have a ratio.
  std::int64_t compared = 0;        // How many do.
  std::vector<OmpScore> omp;        // In the order that the dtypes first appear.

  std::int64_t count(Verdict verdict) const;
  std::int64_t open_slowdowns() const { return count(Verdict::kSlower) - waived_slowdowns; }
  std::int64_t open_decisions() const { return wrong_decisions - waived_decisions; }
};

Summary summarise(const Run& run);

// A run without its cases. Of the summary, only the status and the counts of verdicts hold.
struct RunOverview {
  RunInfo info;
  Summary summary;
};

Status status_of(const RunInfo& info, const Summary& summary);

}  // namespace opbench::results
