#include "results/store/prune.h"

#include <fmt/format.h>

#include "results/cases/words.h"
#include "results/store/manifest.h"

namespace opbench::results {
namespace {

namespace fs = std::filesystem;

// A baseline is in force until a later one covers its machines.
constexpr const char* kKept = R"sql(
  WITH in_force AS (
    SELECT * FROM baseline old WHERE NOT EXISTS (
      SELECT 1 FROM baseline new WHERE new.case_id = old.case_id AND new.id > old.id
        AND (new.machine_id IS NULL OR new.machine_id = old.machine_id))),
  kept_run AS (
    SELECT id, build_id FROM run WHERE started > ?1 OR id IN (
      SELECT max(run) FROM runs WHERE command = 'run' GROUP BY library, machine)))sql";

// A comparison's base counts as measured.
Values needed_builds(Database& database, const std::string& cutoff) {
  return database.column<std::string>(kKept + std::string(R"sql(
    SELECT hash FROM build WHERE id IN (
      SELECT build_id FROM in_force UNION SELECT build_id FROM kept_run
      UNION SELECT build_id FROM shard WHERE started > ?1
      UNION SELECT baseline_id FROM run CROSS JOIN result ON run_id = run.id
        WHERE command = 'compare' AND started > ?1))sql"),
                                      cutoff);
}

Values needed_inputs(Database& database, const std::string& cutoff) {
  return database.column<std::string>(kKept + std::string(R"sql(
    SELECT DISTINCT hash FROM input WHERE list IN (
      SELECT inputs FROM in_force CROSS JOIN result USING (run_id, case_id)
      UNION SELECT inputs FROM kept_run CROSS JOIN result ON run_id = kept_run.id)
    ORDER BY hash)sql"),
                                      cutoff);
}

}  // namespace

Pruned prune(Database& database, std::int64_t days, bool dry_run) {
  const auto cutoff = database
                          .value<std::string>("SELECT strftime('%Y-%m-%dT%H:%M:%SZ', 'now', ?)",
                                              fmt::format("-{} days", days))
                          .value();
  constexpr std::string_view kOld =
      "FROM trial WHERE run_id IN (SELECT id FROM run WHERE started <= ?)";
  Pruned pruned;
  database
      .query(fmt::format("SELECT count(DISTINCT run_id), sum(json_array_length(slices)) {}", kOld),
             cutoff)
      .next(pruned.runs, pruned.samples);
  if (!dry_run) database.run(fmt::format("DELETE {}", kOld), cutoff);

  const Archive archive(database.file());
  const Values builds = needed_builds(database, cutoff);
  std::set<std::string> needed = parts_of_all(archive, builds);
  needed.insert(builds.begin(), builds.end());
  Values held = archive.hashes();
  const std::set<std::string> parts = parts_of_all(archive, held);
  // Manifests go last, so that a kill leaves no file that belongs to no build.
  std::partition(held.begin(), held.end(), [&](const auto& hash) { return parts.contains(hash); });
  const auto drop = [&](const fs::path& file) {
    pruned.archive_bytes += static_cast<std::int64_t>(fs::file_size(file));
    if (!dry_run) fs::remove(file);
  };
  for (const std::string& hash : held) {
    if (needed.contains(hash)) continue;
    if (!parts.contains(hash)) ++pruned.archives;
    drop(archive.path(hash));
  }
  const Values inputs = needed_inputs(database, cutoff);
  for (const std::string& hash : archive.inputs().hashes()) {
    if (!std::ranges::binary_search(inputs, hash)) drop(archive.inputs().path(hash));
  }
  // A temporary file has another name each night.
  for (const std::string& path : database.column<std::string>("SELECT DISTINCT path FROM output")) {
    if (std::error_code error; !dry_run && !fs::exists(path, error))
      database.run("DELETE FROM output WHERE path = ?", path);
  }
  if (!dry_run && pruned.runs > 0) database.script("VACUUM");
  return pruned;
}

}  // namespace opbench::results
