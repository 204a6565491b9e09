#include "results/store/shards.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "results/error.h"
#include "results/store/reader.h"
#include "results/store/schema.h"
#include "results/uuid.h"

namespace opbench::results {
namespace {

namespace fs = std::filesystem;

// A merged run gets the same UUID wherever its shards are merged.
std::string merged_uuid(const std::string& library, const std::string& label) {
  return uuid_of_text(fmt::format("shards\n{}\n{}", library, label));
}

std::string merged_uuid(const RunInfo& shard) {
  return merged_uuid(shard.build.library, shard.label);
}

std::vector<RunInfo> runs_where(Database& database, std::string_view condition) {
  std::vector<RunInfo> runs;
  for (const auto run : database.column<std::int64_t>(
           fmt::format("SELECT id FROM run WHERE {} ORDER BY shard, id", condition)))
    runs.push_back(read_run_info(database, run));
  return runs;
}

// Machines of other kinds may well build other bytes from one commit.
std::string difference(const RunInfo& a, const RunInfo& b) {
  if (a.shard.count != b.shard.count)
    return fmt::format("are of {} and of {} shards", a.shard.count, b.shard.count);
  if (a.plan != b.plan) return "were split from other lists of cases";
  const bool same_commit =
      !a.git_commit.empty() && a.git_commit == b.git_commit && !a.git_dirty && !b.git_dirty;
  if (a.build.hash == b.build.hash || same_commit) return "";
  return fmt::format("measured other builds, {:.8} and {:.8}", a.build.hash, b.build.hash);
}

void drop_results(Database& database, std::int64_t run, std::optional<int> shard) {
  for (const char* table : {"result", "pending"}) {
    const std::string rows = fmt::format("FROM {} WHERE run_id = ?1 AND shard IS ?2", table);
    database.run(
        fmt::format("DELETE FROM finding WHERE run_id = ?1 AND case_id IN (SELECT case_id {})",
                    rows),
        run, shard);
    database.run("DELETE " + rows, run, shard);
  }
}

void join(Database& database, const RunInfo& shard) {
  const std::int64_t run =
      database.value<std::int64_t>("SELECT id FROM run WHERE uuid = ?", merged_uuid(shard))
          .value_or(shard.id);
  const int number = shard.shard.number;
  if (database.value<int>("SELECT 1 FROM shard WHERE run_id = ? AND number = ? AND (finished NOT "
                          "NULL, started) > (?, ?)",
                          run, number, !shard.finished.empty(), shard.started)) {
    drop_results(database, shard.id, std::nullopt);
  } else {
    drop_results(database, run, number);
    database.run(
        "INSERT OR REPLACE INTO shard SELECT ?, shard, uuid, started, finished, seconds,"
        " machine_id, build_id, isa, openmp_settings, planned_cases, gpu_problem FROM run WHERE id "
        "= ?",
        run, shard.id);
  }
  for (const char* table : {"result", "pending"})
    database.run(fmt::format("UPDATE {} SET run_id = ?, shard = ? WHERE run_id = ?", table), run,
                 number, shard.id);
  for (const char* table :
       {"trial", "decision", "region", "diagnosis", "counter", "baseline", "acceptance", "rename"})
    database.run(fmt::format("UPDATE {} SET run_id = ? WHERE run_id = ?", table), run, shard.id);
  // A shard that ran twice may have moved a baseline in the try that does not count.
  database.run(
      "DELETE FROM baseline WHERE run_id = ?1 AND cause = 'faster' AND NOT EXISTS (SELECT 1 FROM"
      " result WHERE run_id = ?1 AND case_id = baseline.case_id AND verdict = 'faster')",
      run);
  database.run("DELETE FROM noise_sample WHERE run_id IN (?, ?)", run, shard.id);
  for (const char* column : {"run_id", "opened_id", "measured_id"})
    database.run(fmt::format("UPDATE OR REPLACE finding SET {0} = ? WHERE {0} = ?", column), run,
                 shard.id);
  if (run == shard.id) {
    database.run("UPDATE run SET uuid = ?, shard = NULL WHERE id = ?", merged_uuid(shard), run);
  } else {
    database.run("UPDATE waiver SET latest_run = ? WHERE latest_run = ?", run, shard.id);
    for (const char* table : {"dependency", "run_option"})
      database.run(fmt::format("DELETE FROM {} WHERE run_id = ?", table), shard.id);
    database.run("DELETE FROM run WHERE id = ?", shard.id);
  }
  database.run(
      "UPDATE run SET (started, finished, seconds, planned_cases, gpu_problem) ="
      " (SELECT min(started), iif(count(finished) = shards, max(finished), NULL), max(seconds),"
      "   sum(planned_cases), max(gpu_problem) FROM shard WHERE run_id = ?1) WHERE id = ?1",
      run);
  store_noise_sample(database, run);
}

Merged describe(Database& database, const std::string& uuid) {
  const auto run = database.value<std::int64_t>("SELECT id FROM run WHERE uuid = ?", uuid);
  Merged merged{read_run_info(database, run.value())};
  Rows rows =
      database.query("SELECT count(*), sum(gap = 'history') FROM result WHERE run_id = ?", run);
  rows.next(merged.cases, merged.uncompared);
  return merged;
}

}  // namespace

void check_merge(const fs::path& target, const std::vector<fs::path>& sources) {
  std::vector<fs::path> files = sources;
  check_database(target);
  if (exists(target) && file_size(target) > 0) files.push_back(target);
  std::map<std::string, std::pair<fs::path, RunInfo>> firsts;
  for (const fs::path& file : files) {
    Database database = open_migrated(file, Database::Access::kRead);
    for (const RunInfo& info : runs_where(database, "shards NOT NULL")) {
      const auto& [first_file, first] =
          firsts.try_emplace(merged_uuid(info), file, info).first->second;
      if (const std::string how = difference(first, info); !how.empty()) {
        throw InputError(fmt::format(
            "run {} of {} and run {} of {} have the label \"{}\", but {}; each night needs its own "
            "label",
            first.number, first_file.string(), info.number, file.string(), info.label, how));
      }
    }
  }
}

std::vector<Merged> join_shards(Database& database, const std::vector<fs::path>& sources,
                                const OnAbsorbed& then) {
  const auto last_run = database.value<std::int64_t>("SELECT max(id) FROM run").value_or(0);
  std::set<std::string> uuids;
  for (const fs::path& source : sources) {
    if (equivalent(source, database.file())) continue;
    absorb(database, source, then);
    Database theirs = open_migrated(source, Database::Access::kRead);
    for (const RunInfo& shard : runs_where(theirs, "shard NOT NULL"))
      uuids.insert(merged_uuid(shard));
  }
  database.transaction([&] {
    database.script("PRAGMA defer_foreign_keys = ON");
    for (const RunInfo& shard : runs_where(database, "shard NOT NULL")) {
      join(database, shard);
      uuids.insert(merged_uuid(shard));
    }
    renumber_runs(database, last_run);
  });
  std::vector<Merged> merged;
  merged.reserve(uuids.size());
  for (const std::string& uuid : uuids) merged.push_back(describe(database, uuid));
  std::ranges::sort(merged, {}, [](const Merged& one) { return one.info.id; });
  return merged;
}

bool is_label_taken(Database& database, const std::string& library, const std::string& label) {
  return database.exists("SELECT 1 FROM run WHERE uuid = ? AND finished NOT NULL",
                         merged_uuid(library, label));
}

}  // namespace opbench::results
