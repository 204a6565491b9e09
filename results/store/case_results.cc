#include "results/store/case_results.h"

namespace opbench::results {

// CROSS JOIN keeps the runs outermost, so that each result is found by its key. Every date sorts
// before "~".
CaseResults::CaseResults(Database& database, std::int64_t case_id, std::string_view command,
                         std::optional<std::int64_t> from)
    : rows_(database.query(
          "SELECT run.id, coalesce(shard.machine_id, run.machine_id),"
          " coalesce(shard.build_id, run.build_id), verdict, evidence, gap, time_ns, threads_used,"
          " ratio, ratio_low, ratio_high"
          " FROM run CROSS JOIN result ON result.run_id = run.id AND case_id = ?1"
          " LEFT JOIN shard ON shard.run_id = run.id AND number = result.shard"
          " WHERE command = ?2 AND (run.started, run.id) <="
          "  (coalesce((SELECT started FROM run WHERE id = ?3), '~'), coalesce(?3, 0))"
          " ORDER BY run.started DESC, run.id DESC",
          case_id, command, from)) {}

std::optional<StoredResult> CaseResults::next() {
  if (!rows_.next()) return std::nullopt;
  StoredResult stored;
  CaseResult& result = stored.result;
  rows_.read(stored.run, stored.machine_id, stored.build_id, result.verdict, result.evidence,
             result.gap, result.time_ns, result.threads_used);
  if (const auto ratio = rows_.get<std::optional<double>>())
    result.ratio = Interval{*ratio, rows_.get<double>(), rows_.get<double>()};
  return stored;
}

}  // namespace opbench::results
