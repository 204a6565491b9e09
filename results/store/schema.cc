#include "results/store/schema.h"

#include <fmt/format.h>

#include "results/error.h"
#include "results/store/archive.h"

namespace opbench::results {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kApplicationId = 0x4f504243;  // The bytes spell "OPBC".

// Returns 0 for an empty file.
std::size_t version_of(Database& database, std::size_t newest) {
  const auto number = [&](std::string_view sql) {
    return database.value<std::int64_t>(sql).value_or(0);
  };
  const std::string file = database.file().string();
  if (number("PRAGMA application_id") != kApplicationId) {
    // SQLite takes some very short files for empty ones.
    if (number("PRAGMA schema_version") == 0 && fs::file_size(database.file()) == 0) return 0;
    throw InputError(fmt::format("{} is not an opbench database; name another with --db", file));
  }
  const auto version = static_cast<std::size_t>(number("PRAGMA user_version"));
  if (version > newest) {
    throw InputError(
        fmt::format("{} has schema version {}, and this opbench knows up to {}; upgrade opbench",
                    file, version, newest));
  }
  return version;
}

bool exists_as_file(const fs::path& file) {
  if (fs::exists(file) && !fs::is_regular_file(file)) {
    throw InputError(fmt::format("{} is not a file; name a database with --db", file.string()));
  }
  if (fs::exists(file) && fs::file_size(file) == 0 && !Archive(file).hashes().empty()) {
    throw InputError(fmt::format(
        "{0} is empty, but {0}.libraries holds builds, so its history was lost; restore it from a "
        "copy, or delete both to start afresh",
        file.string()));
  }
  return fs::exists(file);
}

[[noreturn]] void reject_absent(const fs::path& file) {
  throw InputError(fmt::format(
      "there is no database at {}; `opbench run` makes one, or name it with --db", file.string()));
}

}  // namespace

void check_database(const fs::path& file) {
  if (!exists_as_file(file)) return;
  Database database(file, Database::Access::kRead);
  version_of(database, migrations().size());
}

Database open_migrated(const fs::path& file, Database::Access access,
                       std::span<const std::string_view> steps, const OnMigrated& then) {
  if (!exists_as_file(file) && access != Database::Access::kWrite) reject_absent(file);
  Database database(file, access);
  const std::size_t found = version_of(database, steps.size());
  if (found == 0 && access != Database::Access::kWrite) reject_absent(file);
  if (found < steps.size()) {
    if (access == Database::Access::kRead) database.detach();
    database.transaction([&] {
      // Another process may have got there first.
      const auto version = database.value<std::int64_t>("PRAGMA user_version").value_or(0);
      for (auto i = static_cast<std::size_t>(version); i < steps.size(); ++i) {
        database.script(fmt::format("{};\nPRAGMA user_version = {}", steps[i], i + 1));
      }
      database.script(fmt::format("PRAGMA application_id = {}", kApplicationId));
      if (steps.size() >= migrations().size()) create_views(database);
      if (then) then(database, version);
    });
  }
  return database;
}

}  // namespace opbench::results
