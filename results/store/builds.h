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

// Whether that account did, or the build is from before accounts were recorded.
bool is_own_build(Database& database, const std::string& hash, const std::string& account);

}  // namespace opbench::results
