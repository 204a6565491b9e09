#pragma once

#include <cstdint>
#include <string>

#include "results/run.h"
#include "results/store/sqlite.h"

// These functions record the builds that a database knows, and who archived them.
namespace opbench::results {

// Returns the build's row, which it adds if there is none. A result file has no build, and gets 0.
std::int64_t store_build(Database& database, const Build& build);

// Records that an account put the build into the archive itself.
void claim_build(Database& database, const Build& build, const std::string& account);

// These return empty text or 0 for a build that the database does not know.
std::string hash_of_build(Database& database, std::int64_t build_id);
std::int64_t find_build(Database& database, const std::string& hash);

// Returns the hashes of the builds whose hash or commit begins with this text, of seven digits or
// more.
Values builds_named(Database& database, const std::string& start);

// The database must know the build.
Build read_build(Database& database, const std::string& hash);

// Returns whether the account archived the build, or the build predates the recording of accounts.
bool is_own_build(Database& database, const std::string& hash, const std::string& account);

}  // namespace opbench::results
