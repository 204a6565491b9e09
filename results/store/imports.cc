#include "results/store/imports.h"

#include "results/store/writer.h"

namespace opbench::results {

Stored store_imported(Database& database, const Imported& imported, const std::string& version) {
  if (const auto run =
          database.value<std::int64_t>("SELECT id FROM run WHERE uuid = ?", imported.uuid))
    return {*run};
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
  info.planned_cases = std::ssize(imported.cases);
  info.version = version;
  const std::int64_t run = store_run(database, info);
  for (const CaseResult& result : imported.cases)
    store_result(database, run, imported.library, result, true);
  store_noise_sample(database, run);
  return {run, true};
}

void forget_verdicts(Database& database, std::int64_t run) {
  database.run("DELETE FROM result WHERE run_id = ? AND gap = 'vanished'", run);
  database.run(
      "UPDATE result SET verdict = 'skipped', evidence = 'none', gap = NULL, ratio = NULL,"
      " ratio_low = NULL, ratio_high = NULL WHERE run_id = ? AND gap = 'skip'",
      run);
}

std::optional<Shift> read_shift(Database& database, std::int64_t run) {
  Rows rows = database.query(
      "SELECT since.id, run.shift_ratio FROM run JOIN run since ON since.uuid = run.shift_since"
      " WHERE run.id = ?",
      run);
  if (!rows.next()) return std::nullopt;
  return Shift{rows.get<std::int64_t>(), rows.get<double>()};
}

void store_shift(Database& database, std::int64_t run, const std::optional<Shift>& shift) {
  database.run(
      "UPDATE run SET shift_since = (SELECT uuid FROM run WHERE id = ?), shift_ratio = ?"
      " WHERE id = ?",
      shift ? shift->run : 0, shift ? std::optional(shift->ratio) : std::nullopt, run);
}

}  // namespace opbench::results
