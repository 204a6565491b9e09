#include "results/store/site.h"

namespace opbench::results {

// A finished run keeps its results. Those of an import are judged again when an earlier one comes,
// and it is shown with today's waivers.
std::map<std::int64_t, std::string> read_run_states(Database& database) {
  std::map<std::int64_t, std::string> states;
  Rows rows = database.query(R"sql(
    SELECT number, json_array(
      id, uuid, started, finished, seconds, planned_cases, shift_since, shift_ratio, accepted,
      (SELECT count(*) FROM finding WHERE run_id = run.id),
      (SELECT total(length(text)) + total(now_ns) FROM diagnosis WHERE run_id = run.id),
      iif(command = 'import', (
        SELECT total(planned_cases + 1) FROM run earlier
        WHERE imported_library = run.imported_library AND started <= run.started), ''),
      iif(finished IS NULL OR command = 'import', (
        SELECT json_array(count(*), total(time_ns), total(ratio_high), total(case_id * length(verdict)),
                          iif(max(verdict = 'slower' OR gap NOT NULL), ?, ''))
        FROM result WHERE run_id = run.id), ''))
    FROM run LEFT JOIN (SELECT run_id, count(*) AS accepted FROM acceptance GROUP BY run_id)
    ON run_id = id ORDER BY id)sql",
                             read_waiver_state(database));
  for (std::int64_t number = 0; rows.next(number);) states[number] += rows.get<std::string>();
  return states;
}

std::string read_waiver_state(Database& database) {
  return database
      .value<std::string>(
          "SELECT json_array(max(id), total(until >= date()), (SELECT count(*) FROM rename))"
          " FROM waiver")
      .value();
}

Table read_parts(Database& database) {
  return database
      .query(
          "SELECT part, run, library AS subject, started, git_commit AS 'commit', git_dirty AS "
          "dirty,"
          " git_branch AS branch, machine, label, command, suite, substr(library_hash, 1, 12) AS "
          "build"
          " FROM subjects ORDER BY started, part")
      .table();
}

Table read_machines(Database& database) {
  return database.query("SELECT id, kind FROM machine").table();
}

Table read_points(Database& database, std::int64_t part) {
  return database
      .query(R"sql(
        SELECT case_id AS id, ?1 AS part, coalesce(time_ns, value) AS value,
               round(1000 * (ratio - 1)) AS change, round(1000 * (ratio - ratio_low)) AS below,
               round(1000 * (ratio_high - ratio)) AS above, verdict, threads_used AS threads,
               iif(shard IS NULL, NULL, (SELECT machine_id FROM shard
                                         WHERE run_id = ?1 AND number = result.shard)) AS machine
        FROM result WHERE run_id = ?1 AND coalesce(time_ns, value) NOT NULL ORDER BY case_id)sql",
             part)
      .table();
}

std::int64_t last_case_of(Database& database, std::int64_t part) {
  return database.value<std::int64_t>("SELECT max(case_id) FROM result WHERE run_id = ?", part)
      .value_or(0);
}

Table read_baseline_moves(Database& database) {
  return database
      .query("SELECT case_id AS id, run_id AS part, cause FROM baseline ORDER BY baseline.id")
      .table();
}

Table read_all_acceptances(Database& database) {
  return database
      .query(
          "SELECT case_id AS id, run_id AS part, verdict, who, at, reason"
          " FROM acceptance JOIN waiver ON waiver.id = waiver_id ORDER BY waiver_id, case_id")
      .table();
}

Table read_all_renames(Database& database) {
  return database.query("SELECT case_id AS id, former_id AS former FROM rename").table();
}

Table read_diagnosed(Database& database) {
  return database
      .query(R"sql(
        SELECT case_id AS id, run_id AS part, case_id AS explained FROM diagnosis WHERE position = 0
        UNION ALL
        SELECT other.id, run_id, case_id FROM diagnosis JOIN bench_case own ON own.id = case_id
        JOIN bench_case other ON (other.name, other.library) = (text, own.library)
        WHERE section = 'same_cause')sql")
      .table();
}

}  // namespace opbench::results
