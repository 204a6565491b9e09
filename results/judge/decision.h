#pragma once

#include <span>

#include "results/run.h"
#include "results/trial.h"

namespace opbench::results {

// Returns true if more rounds in this process would not change what it says about auto's choice.
bool is_clear(const ModeTrials& modes, double tolerance);

// Returns true if this process alone shows auto's choice to be right.
bool seems_right(const ModeTrials& modes, double tolerance);

struct DecisionState {
  Decision decision;     // It has no name or parameters.
  bool pending = false;  // Another fresh process is needed. Until then it is inconclusive.
};

// Judges auto's choice on one or more processes, oldest first. Those after the verdict fell are
// ignored. The choice is wrong when it is not the faster mode's thread count, the regret exceeds
// the tolerance, and three fresh processes agree with the one that saw it.
DecisionState judge_decision(std::span<const ModeTrials> processes, double tolerance);

// Returns whether the baseline's auto made the same choice and lost by it too, in any process. Half
// the tolerance is enough, or a decision that both builds make near it would often seem new.
bool baseline_errs_alike(std::span<const ModeTrials> processes, double tolerance);

// By MXNet's rule, auto succeeds within 25% of the faster mode, or nearer to it than to the slower.
bool is_success(double always_ns, double auto_ns, double never_ns);

}  // namespace opbench::results
