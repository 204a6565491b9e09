#include "results/store/regions.h"

namespace opbench::results {

void store_regions(Database& database, std::int64_t run, std::int64_t case_id,
                   std::span<const Region> regions) {
  database.run("DELETE FROM region WHERE run_id = ? AND case_id = ?", run, case_id);
  for (int position = 0; const Region& r : regions) {
    database.run(
        "INSERT INTO region VALUES"
        " (?, ?, ?, ?, ?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        run, case_id, position++, r.module, r.offset, or_null(r.function), or_null(r.file), r.line,
        r.calls, r.threads_used, r.auto_ns, r.never_ns, r.always_ns, r.ratio, r.lost_ns, r.verdict,
        or_null(r.note), or_null(r.advice));
  }
}

std::vector<Region> read_regions(Database& database, std::int64_t run, std::int64_t case_id) {
  std::vector<Region> regions;
  Rows rows = database.query(
      "SELECT module, module_offset, function, file, line, calls, threads_used, auto_ns, never_ns,"
      " always_ns, ratio, ratio_low, ratio_high, lost_ns, verdict, note, advice"
      " FROM region WHERE run_id = ? AND case_id = ? ORDER BY position",
      run, case_id);
  for (Region r;
       rows.next(r.module, r.offset, r.function, r.file, r.line, r.calls, r.threads_used, r.auto_ns,
                 r.never_ns, r.always_ns, r.ratio, r.lost_ns, r.verdict, r.note, r.advice);)
    regions.push_back(r);
  return regions;
}

}  // namespace opbench::results
