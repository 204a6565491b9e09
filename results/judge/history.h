#pragma once

#include <span>

#include "results/judge/slowdown.h"

// These functions judge by the times that earlier runs stored. The machine may have been in another
// state on those days, so only a gross change counts. Neither takes an empty history.
namespace opbench::results {

// The verdict is `same` if the time lies among the earlier ones, give or take the threshold. It is
// `slower` or `faster` if the time is too far from them to be chance, and otherwise `inconclusive`.
Comparison compare_with_history(std::span<const double> earlier, double value, double threshold);

// Applies the same rule to a case that is being measured. A change must show in five processes that
// had the machine to themselves, and a slowdown must show in every sample of them.
Comparison judge_history(std::span<const double> earlier, std::span<const Trial> trials,
                         double threshold);

}  // namespace opbench::results
