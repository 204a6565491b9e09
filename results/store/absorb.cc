#include "results/store/absorb.h"

#include <array>
#include <map>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "results/store/archive.h"
#include "results/store/schema.h"

namespace opbench::results {
namespace {

namespace fs = std::filesystem;

// What belongs to a run, with each table after those that it refers to.
constexpr std::array kRunTables{"result", "trial",      "decision", "counter",
                                "gauge",  "dependency", "agenda",   "shard"};

// Copies rows between the two schemas. A row has other numbers here than there, so each table that
// is referred to has a map, temp.TABLE_map.
class Copier {
 public:
  explicit Copier(Database& database) : database_(database) {}

  // `pairs` selects their number and ours.
  void map(const std::string& table, const std::string& pairs) {
    database_.script(
        fmt::format("DROP TABLE IF EXISTS temp.{0}_map;"
                    "CREATE TEMP TABLE {0}_map (theirs INTEGER PRIMARY KEY, ours);"
                    "INSERT OR IGNORE INTO {0}_map {1}",
                    table, pairs));
  }

  void map_by(const std::string& table, const std::string& key) {
    map(table,
        fmt::format("SELECT a.id, b.id FROM other.{0} a JOIN main.{0} b USING ({1})", table, key));
  }

  // `rest` is WHERE and ORDER BY. It sees their row as `t`, with our numbers, but its own `id`.
  void copy(const std::string& table, const std::string& rest) {
    static const std::map<std::string, std::string> references{
        {"run_id", "run"},         {"latest_run", "run"}, {"case_id", "bench_case"},
        {"machine_id", "machine"}, {"build_id", "build"}, {"baseline_id", "build"},
        {"waiver_id", "waiver"}};
    std::vector<std::string> columns;
    std::vector<std::string> values;
    for (Rows rows = database_.query("SELECT name FROM pragma_table_info(?, 'main')", table);
         rows.next();) {
      const auto name = rows.get<std::string>();
      if (name != "id") columns.push_back(name);
      values.push_back(references.contains(name)
                           ? fmt::format("(SELECT ours FROM {0}_map WHERE theirs = {1}) AS {1}",
                                         references.at(name), name)
                           : name);
    }
    const bool is_of_a_run = std::ranges::count(kRunTables, table) > 0;
    database_.script(
        fmt::format("INSERT OR IGNORE INTO main.{0} ({1}) SELECT {1} FROM (SELECT {2} FROM "
                    "other.{0} {3}) t {4}",
                    table, fmt::join(columns, ", "), fmt::join(values, ", "),
                    is_of_a_run ? "WHERE run_id IN wanted" : "", rest));
  }

 private:
  Database& database_;
};

void copy_runs(Database& database, Copier& copier) {
  database.script(R"sql(
    DROP TABLE IF EXISTS temp.wanted;
    CREATE TEMP TABLE wanted AS
    SELECT a.id FROM other.run a LEFT JOIN main.run b USING (uuid)
    WHERE uuid NOT IN (SELECT uuid FROM main.shard WHERE finished NOT NULL)
      AND (b.id IS NULL OR b.finished IS NULL AND (a.finished NOT NULL
        OR (SELECT count(*) FROM other.result WHERE run_id = a.id) >
           (SELECT count(*) FROM main.result WHERE run_id = b.id))))sql");
  copier.copy("run", "WHERE id IN wanted AND uuid NOT IN (SELECT uuid FROM main.run) ORDER BY id");
  copier.map("run",
             "SELECT a.id, coalesce(b.id, shard.run_id) FROM other.run a"
             " LEFT JOIN main.run b USING (uuid) LEFT JOIN main.shard USING (uuid)");
  database.script(R"sql(
    UPDATE main.run AS b
    SET (finished, seconds, planned_cases, gpu_problem) =
        (a.finished, a.seconds, a.planned_cases, a.gpu_problem)
    FROM other.run a WHERE a.uuid = b.uuid AND a.id IN wanted)sql");
  for (const char* table : kRunTables) {
    database.script(fmt::format(
        "DELETE FROM main.{} WHERE run_id IN (SELECT ours FROM run_map WHERE theirs IN wanted)",
        table));
    copier.copy(table, "");
  }
}

void copy_tables(Database& database) {
  Copier copier(database);
  for (const auto& [table, key] :
       {std::pair("machine", "kind"), {"build", "hash"}, {"bench_case", "name, library"}}) {
    copier.copy(table, "ORDER BY id");
    copier.map_by(table, key);
  }
  copy_runs(database, copier);
  copier.copy("keeper",
              "WHERE NOT EXISTS (SELECT 1 FROM main.keeper WHERE build_id = t.build_id AND account "
              "IS t.account)");

  const std::string same_waiver =
      "(b.action, b.pattern, b.library, b.who, b.at, b.reason, b.until) IS"
      " (t.action, t.pattern, t.library, t.who, t.at, t.reason, t.until)";
  copier.copy("waiver", "WHERE NOT EXISTS (SELECT 1 FROM main.waiver b WHERE " + same_waiver +
                            ") ORDER BY id");
  copier.map("waiver",
             "SELECT t.id, b.id FROM other.waiver t JOIN main.waiver b ON " + same_waiver);
  copier.copy("acceptance", R"sql(
    WHERE NOT EXISTS (SELECT 1 FROM main.acceptance WHERE case_id = t.case_id
                      AND waiver_id = t.waiver_id AND verdict = t.verdict))sql");
  copier.copy("baseline", R"sql(
    WHERE NOT EXISTS (SELECT 1 FROM main.baseline WHERE case_id = t.case_id AND (
      t.cause = 'new' AND t.machine_id IS NULL
      OR (machine_id, build_id, run_id, cause) IS (t.machine_id, t.build_id, t.run_id, t.cause)))
    ORDER BY id)sql");
}

void copy_archives(const Archive& from, const Archive& to) {
  for (const std::string& hash : from.hashes()) {
    if (!to.problem(hash).empty() && from.problem(hash).empty()) to.add(from.path(hash));
  }
}

}  // namespace

void absorb(Database& database, const fs::path& other) {
  // The builds come first, so that no baseline is ever without its own.
  copy_archives(Archive(other), Archive(database.file()));
  const bool is_older =
      Database(other, Database::Access::kRead).value<std::int64_t>("PRAGMA user_version") <
      std::ssize(migrations());
  const fs::path migrated = fs::absolute(database.file()) += "-merging";
  fs::remove(migrated);
  if (is_older)
    open_database(other, Database::Access::kRead).run("VACUUM INTO ?", migrated.string());
  database.run("ATTACH ? AS other", (is_older ? migrated : fs::absolute(other)).string());
  // Not IMMEDIATE, which would lock the other one for writing too.
  database.transaction([&] { copy_tables(database); }, "BEGIN");
  database.run("DETACH other");
  fs::remove(migrated);
}

}  // namespace opbench::results
