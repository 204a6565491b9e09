#pragma once

#include <functional>
#include <span>

#include "results/run.h"
#include "results/trial.h"

namespace opbench::results {

// Returns true if more rounds in this process would not change what it says about auto's choice.
bool is_clear(const ModeTrials& modes, double tolerance);

// Returns true if this process alone shows auto's choice to be right.
bool seems_right(const ModeTrials& modes, double tolerance);

// This is what one process says of a choice.
struct Reading {
  Ruling ruling = Ruling::kInconclusive;
  std::string distrust = {};
};

// Reads a process with `ruling_at(tolerance)`. A choice that was wrong is right again only within
// half the tolerance, or one that lies near it would come and go.
Ruling with_hysteresis(const std::function<Ruling(double)>& ruling_at, double tolerance,
                       bool was_wrong);

struct Tally {
  Ruling verdict = Ruling::kInconclusive;
  std::string note = {};
  std::size_t processes = 0;  // The verdict rests on the first so many.
  bool pending = false;       // Another fresh process is needed. Until then it is inconclusive.
};

// Takes the processes oldest first. Four must agree to find a choice wrong, and as many to clear
// one that was wrong. Otherwise one is enough.
Tally tally(std::span<const Reading> processes, bool was_wrong);

struct DecisionState {
  Decision decision;  // It has no name or parameters.
  bool pending = false;
  bool has_choice = true;  // If not, every mode ran on the same threads.
};

// Judges auto's choice on one or more processes, oldest first. It is wrong in a process when it is
// not the faster mode's thread count, and the regret exceeds the tolerance.
DecisionState judge_decision(std::span<const ModeTrials> processes, double tolerance,
                             bool was_wrong = false);

// Returns whether the baseline's auto made the same choice and lost by it too, in any process. Half
// the tolerance is enough, or a decision that both builds make near it would often seem new.
bool baseline_errs_alike(std::span<const ModeTrials> processes, double tolerance);

// By MXNet's rule, auto succeeds within 25% of the faster mode, or nearer to it than to the slower.
bool is_success(double always_ns, double auto_ns, double never_ns);

}  // namespace opbench::results
