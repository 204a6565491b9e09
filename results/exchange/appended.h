#pragma once

#include <functional>
#include <span>

#include "results/exchange/imported.h"

// A tool may append each run's rows to one file, with nothing to mark where a run ends.
namespace opbench::results {

// Returns the cases of each run that the rows seem to hold, oldest first.
std::vector<std::vector<CaseResult>> split_runs(std::span<const CaseResult> rows);

// Returns the runs in the rows that a file has gained since it was last stored. If there are none,
// it returns one run with only the stored UUID. A run's UUID stands for all the rows up to its end.
std::vector<Imported> appended_runs(Imported file,
                                    const std::function<bool(const std::string& uuid)>& is_stored);

}  // namespace opbench::results
