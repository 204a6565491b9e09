#pragma once

#include "results/explanation.h"
#include "results/report/table.h"

namespace opbench::results {

// Its columns are the kind, the evidence and the function.
Table cause_table(const Explanation& explanation);

// Returns where the time went and a line for each cause, or one that says why none is named.
Values diagnosis_of(const Explanation& explanation);

// These tables set the two builds side by side.
Table measure_table(const Explanation& explanation);
Table function_table(const Explanation& explanation);
Table loop_table(const Explanation& explanation);

// Returns what is stored of an explanation: a row for each line of each section, and for each frame
// of the candidate's flame graph. A frame's start and width are shares.
Table diagnosis_table(const Explanation& explanation);

// People get the diagnosis, and then the evidence.
std::string render(const Explanation& explanation, Format format);

}  // namespace opbench::results
