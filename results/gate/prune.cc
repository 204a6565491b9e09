#include "results/gate/prune.h"

#include <fmt/ranges.h>

#include "results/cases/words.h"
#include "results/judge/baselines.h"
#include "results/store/ancestry.h"
#include "results/store/baselines.h"
#include "results/store/manifest.h"

namespace opbench::results {
namespace {

namespace fs = std::filesystem;

// These are the rows of the runs since the date ?1, and of each library's latest on each kind of
// machine. ?2 lists the moves that are in force.
constexpr const char* kKept = R"sql(
  WITH in_force AS (SELECT * FROM baseline WHERE id IN (SELECT value FROM json_each(?2))),
  kept_run AS (
    SELECT id, build_id FROM run WHERE started > ?1 OR id IN (
      SELECT max(part) FROM subjects WHERE command = 'run' GROUP BY library, machine)))sql";

// Returns, as a JSON list, the moves that are in force on any machine for a recent run, or for the
// latest of a branch and compiler.
std::string moves_in_force(Database& database, const std::string& cutoff) {
  const auto ancestry = read_ancestry(database);
  const auto first_day = database.value<double>("SELECT julianday(?)", cutoff).value();
  std::map<std::string, std::vector<Lineage>> lineages;
  std::set<Values> lines;
  std::set<Values> places;
  for (const RunHeading& run : ancestry->runs()) {
    if (run.command != "run") continue;
    const bool is_latest =
        lines
            .insert({run.library, run.compiler, run.branch.value_or(" "), is_dirty(run) ? "+" : ""})
            .second;
    if ((is_latest || run.day > first_day) &&
        places.insert({run.library, run.compiler, run.branch ? run.place : ""}).second)
      lineages[run.library].emplace_back(ancestry, run);
  }
  std::set<std::int64_t> kept;
  for (const auto& [library, own] : lineages) {
    std::map<std::int64_t, std::vector<Move>> by_case;
    for (const Move& move : read_moves(database, library)) by_case[move.case_id].push_back(move);
    for (const auto& [case_id, moves] : by_case) {
      for (const Lineage& lineage : own) {
        // Each machine with a move of its own may have another, and the rest share that of none.
        for (const Move& move : moves) {
          if (const Move* held = move_in_force(moves, lineage, move.machine_id))
            kept.insert(held->id);
        }
      }
    }
  }
  return fmt::format("[{}]", fmt::join(kept, ","));
}

// A comparison's base counts as measured.
Values needed_builds(Database& database, const std::string& cutoff, const std::string& moves) {
  return database.column<std::string>(kKept + std::string(R"sql(
    SELECT hash FROM build WHERE id IN (
      SELECT build_id FROM in_force UNION SELECT build_id FROM kept_run
      UNION SELECT build_id FROM shard WHERE started > ?1
      UNION SELECT baseline_id FROM run CROSS JOIN result ON run_id = run.id
        WHERE command = 'compare' AND started > ?1))sql"),
                                      cutoff, moves);
}

Values needed_inputs(Database& database, const std::string& cutoff, const std::string& moves) {
  return database.column<std::string>(kKept + std::string(R"sql(
    SELECT DISTINCT hash FROM input WHERE list IN (
      SELECT inputs FROM in_force CROSS JOIN result USING (run_id, case_id)
      UNION SELECT inputs FROM kept_run CROSS JOIN result ON run_id = kept_run.id)
    ORDER BY hash)sql"),
                                      cutoff, moves);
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
      .query(fmt::format("SELECT count(DISTINCT (SELECT number FROM run WHERE id = run_id)), "
                         "sum(json_array_length(slices)) {}",
                         kOld),
             cutoff)
      .next(pruned.runs, pruned.samples);
  if (!dry_run) database.run(fmt::format("DELETE {}", kOld), cutoff);

  const Archive archive(database.file());
  const std::string moves = moves_in_force(database, cutoff);
  const Values builds = needed_builds(database, cutoff, moves);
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
  const Values inputs = needed_inputs(database, cutoff, moves);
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
