#pragma once

#include <string>
#include <vector>

#include "results/judge/summary.h"
#include "results/report/table.h"
#include "results/run.h"

// What a person is told about a run, apart from its first line and its findings; free of any
// format.
namespace opbench::results {

// "Geometric mean of 12 ratios: +1.2% ±0.8", for a comparison that has any.
std::string mean_line(const RunInfo& info, const Summary& summary);

// Which run this is, what it measured and where.
std::vector<std::string> context_lines(const RunInfo& info);

// What does not fail a run but should be known: a line for each verdict and reason.
std::vector<std::string> remarks(const Run& run);

Table readable_scores(const std::vector<OmpScore>& scores);
// Of the GPU cases, by dtype and size.
Table readable_bandwidths(const Run& run);

// Every case with `all`. Otherwise none of a run; of a comparison, all if they are few, else those
// that got faster or that only one side has.
Table readable_cases(const Run& run, bool all);

}  // namespace opbench::results
