#pragma once

#include <filesystem>

#include "results/store/sqlite.h"

namespace opbench::results {

// Copies in what another database has and this one lacks: runs, waivers, moves of baselines and
// archived builds. A run that is unfinished here is brought up to date. A case that has a baseline
// keeps it against one that only came first elsewhere. The other database is left as it is.
void absorb(Database& database, const std::filesystem::path& other);

}  // namespace opbench::results
