#pragma once

#include <string>
#include <vector>

#include "results/judge/summary.h"
#include "results/report/findings.h"
#include "results/report/table.h"
#include "results/run.h"

// These functions give the rest of a run's report, beyond its headline and findings, in any format.
namespace opbench::results {

// Returns "Geometric mean of 12 ratios: +1.2% ±0.8" for a comparison with ratios, else empty text.
std::string mean_line(const Run& run, const Summary& summary);

// The lines say which run this is, what it measured and where.
std::vector<std::string> context_lines(const Run& whole);

// Returns what does not fail a run but should be known, with a line for each verdict and reason.
std::vector<std::string> remarks(const Run& run, const Invocation& invocation);
// Of those, this is the one that says what a script's timing loop costs, if any.
std::vector<std::string> loop_remarks(const Run& run);

// A table of up to this many rows is shown unasked.
inline constexpr std::size_t kShortTableRows = 4;

// Without `all`, the dtypes of a long table are taken together.
Table readable_scores(std::vector<OmpScore> scores, bool all);
// Returns the bandwidths of the GPU cases, by dtype and size. Without `all`, a long table has only
// the largest size.
Table readable_bandwidths(const Run& run, bool all);
// Places the cases that state their FLOPs under the roofline: all of a few, or each kernel's best.
Table readable_rooflines(const Run& run);

// With `all` it lists every case. Otherwise it lists only a comparison's cases: all of them if they
// are few, or else those that got faster or that only one side has.
Table readable_cases(const Run& run, bool all);

}  // namespace opbench::results
