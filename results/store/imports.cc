#include "results/store/imports.h"

#include <fmt/format.h>

#include "results/store/cases.h"
#include "results/store/entries.h"
#include "results/store/writer.h"

namespace opbench::results {
namespace {

constexpr std::string_view kImportsOnMachine =
    "command = 'import' AND imported_library = ?1"
    " AND machine_id = (SELECT id FROM machine WHERE kind = ?2)";

}  // namespace

std::optional<std::int64_t> find_run(Database& database, const std::string& uuid) {
  return database.value<std::int64_t>("SELECT id FROM run WHERE uuid = ?", uuid);
}

std::int64_t store_imported(Database& database, const Imported& imported,
                            const std::string& version) {
  RunInfo info;
  info.uuid = imported.uuid;
  info.started = imported.date;
  if (!imported.is_partial) info.finished = imported.date;
  info.command = "import";
  info.suite = imported.file;
  info.label = imported.label;
  info.git_commit = imported.commit;
  info.machine = imported.machine;
  info.build.library = imported.library;
  info.limits.threshold = imported.threshold;
  info.version = version;
  const std::int64_t run = store_run(database, info);
  replace_results(database, run, imported.library, imported.cases);
  return run;
}

std::vector<std::int64_t> latest_imports(Database& database, const std::string& library,
                                         const std::string& machine) {
  return database.column<std::int64_t>(
      fmt::format("SELECT id FROM run WHERE {} ORDER BY started DESC, id DESC", kImportsOnMachine),
      library, machine);
}

// No byte of UTF-8 sorts after FF, so the index of names serves the range.
bool has_imported_prefix(Database& database, const std::string& library, const std::string& machine,
                         const std::string& prefix) {
  return database.exists(
      fmt::format("SELECT 1 FROM run CROSS JOIN bench_case CROSS JOIN result"
                  " ON run_id = run.id AND case_id = bench_case.id"
                  " WHERE {} AND library = ?1 AND name BETWEEN ?3 AND ?4 ORDER BY run.id DESC",
                  kImportsOnMachine),
      library, machine, prefix, prefix + '\xff');
}

bool has_imported_case(Database& database, std::int64_t run, const std::string& library,
                       const std::string& name) {
  return database.exists(
      "SELECT 1 FROM result WHERE run_id = ? AND case_id = ? AND gap IS NOT 'vanished'", run,
      find_case(database, library, name));
}

void rename_result(Database& database, std::int64_t run, const std::string& library,
                   const std::string& from, const std::string& to) {
  const std::int64_t old_id = find_case(database, library, from);
  const std::int64_t new_id = store_case(database, library, {to, {}});
  // Setting this makes SQLite compile every statement again.
  if (database.value<std::int64_t>("SELECT * FROM pragma_defer_foreign_keys") != 1)
    database.script("PRAGMA defer_foreign_keys = ON");
  for (const char* table : {"result", "trial", "counter", "acceptance"}) {
    database.run(fmt::format("UPDATE {} SET case_id = ? WHERE run_id = ? AND case_id = ?", table),
                 new_id, run, old_id);
  }
}

void renew_noise_sample(Database& database, std::int64_t run) {
  database.run("DELETE FROM noise_sample WHERE run_id = ?", run);
  store_noise_sample(database, run);
}

void replace_results(Database& database, std::int64_t run, const std::string& library,
                     const std::vector<CaseResult>& cases) {
  database.run("DELETE FROM result WHERE run_id = ?", run);
  database.run("UPDATE run SET planned_cases = ? WHERE id = ?", std::ssize(cases), run);
  for (const CaseResult& result : cases) store_result(database, run, library, result, true);
  renew_noise_sample(database, run);
}

void move_acceptances(Database& database, std::int64_t run, const std::string& library,
                      const std::map<std::string, std::string>& moves) {
  std::map<std::int64_t, std::int64_t> targets;
  for (const auto& [from, to] : moves) {
    for (const std::int64_t row : database.column<std::int64_t>(
             "SELECT rowid FROM acceptance WHERE run_id = ? AND case_id = ?", run,
             find_case(database, library, from)))
      targets[row] = find_case(database, library, to);
  }
  for (const auto& [row, id] : targets)
    database.run("UPDATE acceptance SET case_id = ? WHERE rowid = ?", id, row);
}

std::string read_judgement(Database& database, std::int64_t run) {
  return database
      .value<std::string>(
          "SELECT json_array(shift_since, shift_ratio,"
          " (SELECT json_group_array(json_array(case_id, verdict, gap, since, ratio)) FROM result"
          "  WHERE run_id = ?1 AND (verdict != 'same' OR gap NOT NULL)),"
          " (SELECT json_group_array(json_array(case_id, kind, opened_id, state, measured_id))"
          "  FROM finding WHERE run_id = ?1)) FROM run WHERE id = ?1",
          run)
      .value();
}

void forget_verdicts(Database& database, std::int64_t run) {
  forget_findings(database, run);
  database.run("DELETE FROM result WHERE run_id = ? AND (gap = 'vanished' OR route = ?)", run,
               kWithinTest);
  database.run(
      "UPDATE result SET verdict = 'skipped', evidence = 'none', gap = NULL, ratio = NULL,"
      " ratio_low = NULL, ratio_high = NULL WHERE run_id = ? AND gap = 'skip'",
      run);
}

std::optional<Shift> read_shift(Database& database, std::int64_t run) {
  Rows rows = database.query(
      "SELECT since.number, run.shift_ratio FROM run JOIN run since ON since.uuid = run.shift_since"
      " WHERE run.id = ?",
      run);
  if (!rows.next()) return std::nullopt;
  return Shift{rows.get<std::int64_t>(), rows.get<double>()};
}

void store_shift(Database& database, std::int64_t run, const std::optional<Shift>& shift) {
  database.run(
      "UPDATE run SET shift_since = (SELECT uuid FROM run WHERE number = ?), shift_ratio = ?"
      " WHERE id = ?",
      shift ? shift->run : 0, shift ? std::optional(shift->ratio) : std::nullopt, run);
}

}  // namespace opbench::results
