#pragma once

#include <span>

#include "results/judge/slowdown.h"

// Verdicts from the times that earlier runs stored. Those were taken on other days, in other moods
// of the machine, so only a gross change counts. Neither function takes an empty history.
namespace opbench::results {

// `same` if the time lies among the earlier ones, give or take the threshold; `slower` or `faster`
// if it is too far from them to be chance; else `inconclusive`.
Comparison compare_with_history(std::span<const double> earlier_ns, double ns, double threshold);

// The same for a case that is being measured. A change must show in every sample of five processes
// that had the machine to themselves.
Comparison judge_history(std::span<const double> earlier_ns, std::span<const Trial> trials,
                         double threshold);

}  // namespace opbench::results
