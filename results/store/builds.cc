#include "results/store/builds.h"

#include <algorithm>

#include "results/store/archive.h"

namespace opbench::results {

std::int64_t store_build(Database& database, const Build& build) {
  database.run("INSERT OR IGNORE INTO build VALUES (NULL, ?, ?, ?, ?, ?)", build.hash,
               build.library, build.compiler, build.flags, or_null(build.openmp_runtime));
  return database.value<std::int64_t>("SELECT id FROM build WHERE hash = ?", build.hash).value();
}

void claim_build(Database& database, const Build& build, const std::string& account) {
  database.transaction([&] {
    database.run("INSERT OR IGNORE INTO keeper VALUES (?, ?)", store_build(database, build),
                 account);
  });
}

bool has_orphans(Database& database, const std::string& besides) {
  return std::ranges::any_of(Archive(database.file()).hashes(), [&](const std::string& hash) {
    return hash != besides && !database.value<int>("SELECT 1 FROM build WHERE hash = ?", hash);
  });
}

bool is_own_build(Database& database, const std::string& hash, const std::string& account) {
  return database
      .value<int>(
          "SELECT 1 FROM keeper JOIN build ON build.id = build_id"
          " WHERE hash = ? AND (account IS NULL OR account = ?)",
          hash, account)
      .has_value();
}

}  // namespace opbench::results
