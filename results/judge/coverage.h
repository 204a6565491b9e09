#pragma once

#include "results/run.h"

// These functions say whether a result compared its case, and whether it ends a slowdown.
namespace opbench::results {

Coverage coverage_of(Verdict verdict, Gap gap);

inline Coverage coverage_of(const CaseResult& result) {
  return coverage_of(result.verdict, result.gap);
}

// Returns the result of a case that has a baseline, and that the candidate lacks.
inline CaseResult missing_case(const Case& id, const std::string& baseline,
                               const std::string& note) {
  return {.name = id.name,
          .params = id.params,
          .verdict = Verdict::kMissing,
          .note = note,
          .baseline = baseline,
          .gap = Gap::kVanished};
}

// Returns whether a result ends a slowdown that was found on the given evidence. History is too
// coarse to clear what a pair found.
bool shows_fixed(const CaseResult& result, Evidence found_by);

// A silent result says nothing of its own about the build, so the result before it counts.
bool is_silent(const CaseResult& result);

}  // namespace opbench::results
