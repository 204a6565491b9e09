#pragma once

#include <cstdint>
#include <string>

#include "results/run.h"
#include "results/store/sqlite.h"

// The builds that a database knows, and whose they are.
namespace opbench::results {

// Returns its row.
std::int64_t store_build(Database& database, const Build& build);

// Records that an account put the build into the archive itself.
void claim_build(Database& database, const Build& build, const std::string& account);

// Whether the archive holds a build, other than `besides`, that the database has never heard of.
// That is what is left when a database is lost.
bool has_orphans(Database& database, const std::string& besides);

// Whether the account archived the build, or the build is from before accounts were recorded.
bool is_own_build(Database& database, const std::string& hash, const std::string& account);

}  // namespace opbench::results
