#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "results/run.h"

namespace opbench::results {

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
  std::map<Coverage, std::int64_t> coverage;  // It counts the cases that were left out too.
  std::int64_t left_out = 0;
  std::int64_t wrong_decisions = 0;
  std::int64_t inconclusive_decisions = 0;
  std::int64_t blind = 0;  // Cases under which a library changed that no pair can see.
  // Those that are accepted or muted, or that the base of a comparison shares.
  std::int64_t waived_slowdowns = 0;
  std::int64_t waived_decisions = 0;
  std::int64_t waived_unchecked = 0;
  std::int64_t waived_blind = 0;
  std::optional<Interval> geomean;  // Of all timed cases that have a ratio.
  std::int64_t ratios = 0;          // How many do.
  std::vector<OmpScore> omp;        // In the order that the dtypes first appear.

  std::int64_t count(Verdict verdict) const;
  std::int64_t count(Coverage kind) const;
  std::int64_t open_slowdowns() const { return count(Verdict::kSlower) - waived_slowdowns; }
  std::int64_t open_decisions() const { return wrong_decisions - waived_decisions; }
  std::int64_t open_unchecked() const { return count(Coverage::kUnchecked) - waived_unchecked; }
  double inconclusive_share() const;

  // Whether anything was not compared, so that a pass is no bare one.
  bool has_doubts() const;
  bool breaks(const std::optional<Strictness>& strictness) const;
};

// So many cases that are alike, and have no waiver.
struct Tally {
  Verdict verdict = Verdict::kSame;
  Gap gap = Gap::kNone;
  std::int64_t cases = 0;
};

// `more` stands for cases of the run that were only counted, and not read.
Summary summarise(const Run& run, std::span<const Tally> more = {});

// A run without its cases. Its summary has no mean and no scores.
struct RunOverview {
  RunInfo info;
  Summary summary;
};

}  // namespace opbench::results
