#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "results/run.h"

namespace opbench::results {

// This is auto's record on one dtype, under one policy. Rates and regrets count only decisions
// timed on trusted cores.
struct OmpScore {
  std::string dtype;
  std::string policy;
  int decisions = 0;
  int right = 0;
  int wrong = 0;
  int inconclusive = 0;
  int scored = 0;
  double success_rate = 0;
  double near_rate = 0;    // This share was within 10% of the faster mode.
  double mean_regret = 0;  // The mean is geometric.
  double worst_regret = 0;
};

struct Summary {
  Status status = Status::kClean;
  std::map<Verdict, std::int64_t> verdicts;
  std::map<Coverage, std::int64_t> coverage;  // It counts the cases that were left out too.
  std::int64_t left_out = 0;
  std::int64_t untimed = 0;  // These cases have their baselines' code, and were not sampled.
  std::int64_t wrong_decisions = 0;
  std::int64_t inconclusive_decisions = 0;
  std::int64_t unaudited_decisions = 0;
  // These leave out what is accepted or muted.
  std::int64_t blind = 0;           // In these cases the C library changed, which no pair can see.
  std::int64_t open_unchecked = 0;  // What a budget left out on purpose does not count either.
  std::int64_t open_changes = 0;    // These cases give other results than their baselines.
  // These count what is accepted or muted, or what the base of a comparison shares.
  std::int64_t waived_slowdowns = 0;
  std::int64_t waived_decisions = 0;
  std::int64_t waived_unchecked = 0;
  std::optional<Interval> geomean;  // It covers all timed cases that have a ratio.
  std::int64_t ratios = 0;          // This many timed cases have a ratio.
  std::vector<OmpScore> omp;        // They are in the order that the dtypes first appear.

  std::int64_t count(Verdict verdict) const;
  std::int64_t count(Coverage kind) const;
  std::int64_t open_slowdowns() const { return count(Verdict::kSlower) - waived_slowdowns; }
  std::int64_t open_decisions() const { return wrong_decisions - waived_decisions; }
  std::int64_t open_findings() const { return open_slowdowns() + open_changes + open_decisions(); }
  double inconclusive_share() const;

  // Returns whether anything was not compared, so that a pass is only a "PASS, but".
  bool has_doubts() const;
  bool breaks(const std::optional<Strictness>& strictness) const;
};

// `rest` counts cases of the run that were not read. They have no gap and no waiver.
Summary summarise(const Run& run, const std::map<Verdict, std::int64_t>& rest = {});

// Returns whether the run compares two results that were measured at different times.
bool is_unpaired(const Run& run);

// An overview is a run without its cases. Its mean and scores are incomplete, so do not use them.
struct RunOverview {
  RunInfo info;
  Summary summary;
};

}  // namespace opbench::results
