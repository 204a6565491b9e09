#include "results/store/agenda.h"

#include <fmt/format.h>

#include "results/store/case_columns.h"

namespace opbench::results {

std::vector<Planned> read_agenda(Database& database, std::int64_t run) {
  std::vector<Planned> agenda;
  Rows rows =
      database.query(fmt::format("SELECT {}, threshold FROM agenda JOIN bench_case ON id = case_id"
                                 " WHERE run_id = ? ORDER BY shard, position",
                                 kCaseColumns),
                     run);
  for (std::string name; rows.next();) {
    Planned& planned = agenda.emplace_back();
    read_case(rows, name, planned.axes);
    rows.read(planned.threshold);
  }
  return agenda;
}

std::optional<std::int64_t> find_run_to_resume(Database& database, const std::string& library,
                                               const std::string& label, Shard shard) {
  return database.value<std::int64_t>(
      "SELECT max(run) FROM runs WHERE command = 'run' AND (shard NOT NULL OR shards IS NULL)"
      " AND ?1 IN ('', library) AND ?2 IN ('', label) AND ?3 IN (0, shard)",
      library, label, shard.number);
}

LastLook last_look_at(Database& database, const std::string& library, const std::string& name) {
  Rows rows = database.query(
      "SELECT run.id, result.verdict IN ('slower', 'failed') OR decision.verdict IS 'wrong'"
      " FROM run CROSS JOIN result ON result.run_id = run.id"
      "  AND result.case_id = (SELECT id FROM bench_case WHERE name = ? AND library = ?)"
      " LEFT JOIN decision USING (run_id, case_id)"
      " WHERE command = 'run' AND gap IS NOT 'budget' AND NOT EXISTS"
      "  (SELECT 1 FROM agenda WHERE run_id = run.id AND case_id = result.case_id)"
      " ORDER BY run.id DESC",
      name, library);
  LastLook look;
  if (rows.next()) rows.read(look.run, look.was_red);
  return look;
}

}  // namespace opbench::results
