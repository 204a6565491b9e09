#pragma once

#include "results/run.h"

namespace opbench::results {

// Judges a result against one that was measured at another time. Each has its repetitions as its
// first trial, or only a value. `base` is null if only the candidate has the case.
CaseResult judge_unpaired(const CaseResult* base, CaseResult candidate, double threshold,
                          bool is_one_machine);

}  // namespace opbench::results
