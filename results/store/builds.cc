#include "results/store/builds.h"

namespace opbench::results {

std::int64_t store_build(Database& database, const Build& build) {
  if (build.hash.empty()) return 0;
  database.run("INSERT OR IGNORE INTO build VALUES (NULL, ?, ?, ?, ?, ?)", build.hash,
               build.library, build.compiler, build.flags, or_null(build.openmp_runtime));
  return find_build(database, build.hash);
}

void claim_build(Database& database, const Build& build, const std::string& account) {
  database.transaction([&] {
    database.run("INSERT OR IGNORE INTO build_owner VALUES (?, ?)", store_build(database, build),
                 account);
  });
}

std::string hash_of_build(Database& database, std::int64_t build_id) {
  return database.value<std::string>("SELECT hash FROM build WHERE id = ?", build_id).value_or("");
}

std::int64_t find_build(Database& database, const std::string& hash) {
  return database.value<std::int64_t>("SELECT id FROM build WHERE hash = ?", hash).value_or(0);
}

Values builds_named(Database& database, const std::string& start) {
  return database.column<std::string>(
      "SELECT DISTINCT hash FROM build LEFT JOIN run ON build_id = build.id"
      " WHERE length(?1) >= 7 AND 1 IN (instr(hash, ?1), instr(git_commit, ?1))",
      lower(start));
}

Build read_build(Database& database, const std::string& hash) {
  Build build{"", hash};
  database.query("SELECT library, compiler, flags, openmp_runtime FROM build WHERE hash = ?", hash)
      .next(build.library, build.compiler, build.flags, build.openmp_runtime);
  return build;
}

bool is_own_build(Database& database, const std::string& hash, const std::string& account) {
  return database.exists(
      "SELECT 1 FROM build_owner JOIN build ON build.id = build_id"
      " WHERE hash = ? AND (account IS NULL OR account = ?)",
      hash, account);
}

}  // namespace opbench::results
