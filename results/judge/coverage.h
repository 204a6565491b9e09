#pragma once

#include "results/run.h"

// What a result proves: whether its case was compared, whether it ends a slowdown, and whether it
// moves a baseline.
namespace opbench::results {

// The view `verdicts` says the same in SQL.
Coverage coverage_of(Verdict verdict, Gap gap);

inline Coverage coverage_of(const CaseResult& result) {
  return coverage_of(result.verdict, result.gap);
}

// Whether a result ends a slowdown that was found on the given evidence. History is too coarse to
// clear what a pair found.
bool shows_mended(const CaseResult& result, Evidence found_by);

// Whether a result says nothing of its own about the build, so that the one before it counts.
bool is_silent(const CaseResult& result);

// The machines on which a result's build becomes its case's baseline.
enum class Reach { kNone, kThisKindOfMachine, kEveryMachine };

// A run gives a case its first baseline, and moves it only on a speed-up that a pair confirmed.
Reach reach_when_measured(const CaseResult& result);
Reach reach_when_accepted(const CaseResult& result);

}  // namespace opbench::results
