#pragma once

#include <set>

#include "results/store/sqlite.h"

namespace opbench::results {

// Judges those of the runs that were imported, and the later imports of their programs. An import
// is judged by the runs before it, so this is needed whenever those or their acceptances change.
void judge_imports(Database& database, const std::set<std::int64_t>& runs);

// Opens a database as open_migrated() does, and derives what an older release did not store: the
// findings, and the verdicts of imports.
Database open_database(const std::filesystem::path& file, Database::Access access);

}  // namespace opbench::results
