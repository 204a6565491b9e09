#include "results/store/diagnoses.h"

namespace opbench::results {

void store_diagnosis(Database& database, std::int64_t run, std::int64_t case_id,
                     const Table& diagnosis) {
  database.transaction([&] {
    database.run("DELETE FROM diagnosis WHERE run_id = ? AND case_id = ?", run, case_id);
    for (std::int64_t position = 0; const std::vector<Cell>& row : diagnosis.rows) {
      Rows rows = database.query("INSERT INTO diagnosis VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", run,
                                 case_id, position++);
      for (const Cell& value : row) rows.bind_cell(value);
      rows.next();
    }
  });
}

Table read_diagnoses(Database& database, std::int64_t run) {
  return database
      .query(
          "SELECT section, text, depth, start, width, before_ns, now_ns, case_id AS id"
          " FROM diagnosis WHERE run_id = ? ORDER BY case_id, position",
          run)
      .table();
}

}  // namespace opbench::results
