#pragma once

#include <cstdint>
#include <set>

#include "results/store/sqlite.h"

// An imported run is judged by the runs before it. Its verdicts are stored, so that the views show
// them, and are worked out again whenever those runs or their acceptances change.
namespace opbench::results {

// Judges these runs, and the later imports of their programs.
void judge_imports(Database& database, const std::set<std::int64_t>& runs);

// The same for the imported runs whose numbers are greater than `last`.
void judge_imports_after(Database& database, std::int64_t last);

}  // namespace opbench::results
