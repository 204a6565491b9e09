#include "results/store/absorb.h"

#include <array>
#include <map>
#include <vector>

#include <fmt/ranges.h>

#include "results/store/archive.h"
#include "results/store/schema.h"

namespace opbench::results {
namespace {

namespace fs = std::filesystem;

// These tables hold a run's rows. Each comes after the tables that it refers to.
constexpr std::array kRunTables{"result",  "trial",        "decision",   "region",
                                "counter", "noise_sample", "dependency", "pending",
                                "shard",   "run_option",   "diagnosis"};

// A Copier copies rows from the other database into ours. A row has a different id in each, so each
// table that is referred to has a map of ids, temp.TABLE_map.
class Copier {
 public:
  explicit Copier(Database& database) : database_(database) {}

  // `pairs` is a query that selects each row's id in their database and in ours.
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

  // `rest` holds WHERE and ORDER BY. It sees their row as `t`, with our references but their `id`.
  void copy(const std::string& table, const std::string& rest) {
    static const std::map<std::string, std::string> references{
        {"run_id", "run"},         {"latest_run", "run"},       {"case_id", "bench_case"},
        {"machine_id", "machine"}, {"build_id", "build"},       {"baseline_id", "build"},
        {"waiver_id", "waiver"},   {"former_id", "bench_case"}, {"baseline_run", "run"}};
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

void copy_runs(Database& database, Copier& copier, std::int64_t last_run) {
  database.script(R"sql(
    DROP TABLE IF EXISTS temp.wanted;
    CREATE TEMP TABLE wanted AS
    SELECT a.id FROM other.run a LEFT JOIN main.run b USING (uuid)
    WHERE uuid NOT IN (SELECT uuid FROM main.shard WHERE finished NOT NULL)
      AND (b.id IS NULL OR b.finished IS NULL AND (a.finished NOT NULL
        OR (SELECT count(*) FROM other.result WHERE run_id = a.id) >
           (SELECT count(*) FROM main.result WHERE run_id = b.id))))sql");
  copier.copy("run", "WHERE id IN wanted AND uuid NOT IN (SELECT uuid FROM main.run) ORDER BY id");
  renumber_runs(database, last_run);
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

// Returns each of their moves that is not here yet, with the baseline that it replaced there.
std::vector<Move> their_moves(Database& database) {
  std::vector<Move> moves;
  Rows rows = database.query(R"sql(
    WITH theirs AS (
      SELECT move.*, inputs, baseline_id,
        coalesce(move.machine_id, shard.machine_id, run.machine_id) AS measured_on
      FROM other.baseline move JOIN other.run ON run.id = move.run_id
      LEFT JOIN other.result USING (run_id, case_id)
      LEFT JOIN other.shard ON shard.run_id = run.id AND shard.number = result.shard)
    SELECT c.ours, m.ours, b.ours, r.ours, t.cause, t.inputs, replaced.inputs, t.machine_id IS NULL,
      (SELECT ours FROM build_map WHERE build_map.theirs = t.baseline_id)
    FROM theirs t LEFT JOIN theirs replaced ON replaced.id = (
      SELECT max(id) FROM other.baseline old WHERE old.case_id = t.case_id AND old.id < t.id
        AND old.build_id = t.baseline_id
        AND coalesce(old.machine_id, t.measured_on) = t.measured_on)
    JOIN bench_case_map c ON c.theirs = t.case_id JOIN machine_map m ON m.theirs = t.measured_on
    JOIN build_map b ON b.theirs = t.build_id JOIN run_map r ON r.theirs = t.run_id
    WHERE NOT EXISTS (SELECT 1 FROM main.baseline known WHERE known.case_id = c.ours
      AND (known.build_id, known.run_id, known.cause) = (b.ours, r.ours, t.cause))
    ORDER BY t.id)sql");
  while (rows.next()) {
    Move& move = moves.emplace_back();
    rows.read(move.case_id, move.machine_id, move.build_id, move.run, move.cause, move.inputs,
              move.replaced_inputs);
    move.reach = rows.get<bool>() ? Reach::kEveryMachine : Reach::kThisKindOfMachine;
    move.replaces = rows.get<std::int64_t>();
  }
  return moves;
}

Absorbed copy_tables(Database& database) {
  const auto last_of = [&](const std::string& table) {
    return database.value<std::int64_t>("SELECT max(id) FROM main." + table).value_or(0);
  };
  const std::int64_t last_move = last_of("baseline");
  const std::int64_t last_waiver = last_of("waiver");
  const std::int64_t last_run = last_of("run");
  const bool knows_our_runs = database.exists("SELECT 1 FROM other.run JOIN main.run USING (uuid)");
  Copier copier(database);
  for (const auto& [table, key] :
       {std::pair("machine", "kind"), {"build", "hash"}, {"bench_case", "name, library"}}) {
    copier.copy(table, "ORDER BY id");
    copier.map_by(table, key);
  }
  copy_runs(database, copier, last_run);
  for (const char* table : {"input", "output", "ancestry"}) copier.copy(table, "");
  copier.copy("rename", R"sql(
    WHERE NOT EXISTS (SELECT 1 FROM main.rename
                      WHERE (former_id, case_id, run_id) IS (t.former_id, t.case_id, t.run_id)))sql");
  copier.copy(
      "build_owner",
      "WHERE NOT EXISTS (SELECT 1 FROM main.build_owner WHERE build_id = t.build_id AND account "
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
  return {their_moves(database),
          last_move,
          database.column<std::int64_t>("SELECT ours FROM run_map WHERE theirs IN wanted"),
          database.column<std::int64_t>(
              "SELECT DISTINCT run_id FROM main.acceptance WHERE waiver_id > ?", last_waiver),
          last_run,
          knows_our_runs};
}

void copy_archives(const Archive& from, const Archive& to) {
  for (const std::string& hash : from.hashes()) {
    if (!to.problem(hash).empty() && from.problem(hash).empty()) to.add(from.path(hash));
  }
}

}  // namespace

void renumber_runs(Database& database, std::int64_t last_run) {
  database.run(
      "UPDATE main.run SET number = place.number FROM (SELECT id, dense_rank() OVER (ORDER BY "
      "number) +"
      " (SELECT coalesce(max(number), 0) FROM main.run WHERE id <= ?1) AS number"
      " FROM main.run WHERE id > ?1) place WHERE place.id = run.id",
      last_run);
}

void absorb(Database& database, const fs::path& other, const OnAbsorbed& then) {
  // The builds are copied first, so that no baseline ever lacks its archived build.
  copy_archives(Archive(other), Archive(database.file()));
  copy_archives(Archive(other).inputs(), Archive(database.file()).inputs());
  const bool is_older =
      Database(other, Database::Access::kRead).value<std::int64_t>("PRAGMA user_version") <
      std::ssize(migrations());
  const fs::path migrated = fs::absolute(database.file()) += "-merging";
  fs::remove(migrated);
  if (is_older)
    open_migrated(other, Database::Access::kRead).run("VACUUM INTO ?", migrated.string());
  database.run("ATTACH ? AS other", (is_older ? migrated : fs::absolute(other)).string());
  // BEGIN IMMEDIATE would lock the other database for writing too.
  database.transaction([&] { then(copy_tables(database)); }, "BEGIN");
  database.run("DETACH other");
  fs::remove(migrated);
}

}  // namespace opbench::results
