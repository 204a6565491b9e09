#include "results/store/imports.h"

#include "results/store/rows.h"

namespace opbench::results {
namespace {

void store_case(Database& database, std::int64_t run, const std::string& library,
                const ImportedCase& imported) {
  const CaseResult& c = imported.result;
  database.run(
      "INSERT OR IGNORE INTO bench_case (library, name, policy, cache) VALUES (?, ?, NULL, NULL)",
      library, c.name);
  const auto id =
      database
          .value<std::int64_t>("SELECT id FROM bench_case WHERE name = ? AND library = ?", c.name,
                               library)
          .value();
  database.run(
      "INSERT INTO result (run_id, case_id, verdict, evidence, note, time_ns, threads_used, bytes) "
      "VALUES (?, ?, ?, 'none', ?, ?, ?, nullif(?, 0))",
      run, id, c.verdict, or_null(c.note), c.time_ns,
      c.time_ns ? std::optional(c.threads_used) : std::nullopt, c.bytes);
  store_trials(database, run, id, c);
  for (const auto& [name, value] : imported.counters)
    database.run("INSERT INTO counter VALUES (?, ?, ?, ?)", run, id, name, value);
}

}  // namespace

Stored store_imported(Database& database, const Imported& imported, const std::string& version) {
  Stored stored;
  database.transaction([&] {
    if (const auto known =
            database.value<std::int64_t>("SELECT id FROM run WHERE uuid = ?", imported.uuid)) {
      stored.run = *known;
      return;
    }
    database.run(
        "INSERT INTO run (uuid, started, finished, command, suite, label, git_commit, machine_id, "
        "threshold, omp_tolerance,"
        " planned_cases, version, imported_library) VALUES (?, ?, ?, 'import', ?, ?, ?, ?, ?, ?, "
        "?, ?, ?)",
        imported.uuid, imported.date, imported.is_partial ? std::nullopt : or_null(imported.date),
        imported.file, or_null(imported.label), or_null(imported.commit),
        store_machine(database, imported.machine), imported.threshold, Limits().omp_tolerance,
        imported.cases.size(), version, imported.library);
    stored = {database.value<std::int64_t>("SELECT last_insert_rowid()").value(), true};
    for (const ImportedCase& c : imported.cases)
      store_case(database, stored.run, imported.library, c);
    store_gauge(database, stored.run);
  });
  return stored;
}

}  // namespace opbench::results
