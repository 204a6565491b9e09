#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "results/run.h"

namespace opbench::results {

// The process's exit status. A greater one outranks a lesser.
enum class Status { kClean = 0, kFindings = 1, kBadInput = 2, kBroken = 3 };

// Auto's record on one dtype. Rates and regrets count only decisions timed on trusted cores.
struct OmpScore {
  std::string dtype;
  int decisions = 0;
  int wrong = 0;
  int inconclusive = 0;
  int scored = 0;
  double success_rate = 0;
  double mean_regret = 0;  // Geometric.
  double worst_regret = 0;
};

struct Summary {
  Status status = Status::kClean;
  std::map<Verdict, std::int64_t> verdicts;
  std::int64_t wrong_decisions = 0;
  std::vector<OmpScore> omp;  // In the order that the dtypes first appear.

  std::int64_t count(Verdict verdict) const;
};

Summary summarise(const Run& run);

// A run without its cases. The summary has no scores.
struct RunOverview {
  RunInfo info;
  Summary summary;
};

Status status_of(const RunInfo& info, const Summary& summary);

}  // namespace opbench::results
