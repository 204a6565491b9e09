#pragma once

#include <filesystem>

#include "results/store/sqlite.h"

namespace opbench::results {

// Copies in what another database has and this one lacks: runs, waivers, moves of baselines and
// archived builds. A run that is unfinished here is brought up to date. A baseline moves only if
// the other database moved it from the very build that is in force here, and a result that was
// judged against any other becomes unchecked. The other database is left as it is.
void absorb(Database& database, const std::filesystem::path& other);

}  // namespace opbench::results
