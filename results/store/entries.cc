#include "results/store/entries.h"

#include <deque>

#include <fmt/format.h>

#include "results/store/writer.h"

namespace opbench::results {
namespace {

// SQLite uses a partial index only if the query repeats the index's condition word for word.
constexpr std::string_view kOpenResults =
    "SELECT case_id FROM result INDEXED BY open_result"
    " WHERE (verdict IN ('slower', 'failed') OR gap NOT IN ('system', 'history'))";

// The outer join keeps the runs outermost, so that each result is found by its key.
std::string select_entries(std::string_view of_case, std::string_view rest) {
  return fmt::format(
      "SELECT result.case_id, run.id, run.started, command, timing, yardstick_ns, inputs,"
      " run.finished NOT NULL,"
      " coalesce(shard.machine_id, run.machine_id), coalesce(shard.isa, run.isa),"
      " coalesce(shard.openmp_settings, run.openmp_settings),"
      " coalesce(shard.build_id, run.build_id), baseline_id,"
      " coalesce(result.verdict, 'inconclusive'), coalesce(evidence, 'none'),"
      " iif(evidence IS NULL, 'budget', gap),"
      " iif(evidence IS NULL, 'the budget left it out', result.note), coalesce(time_ns, value),"
      " result.threads_used, coalesce(result.threshold, run.threshold), position NOT NULL,"
      " ratio, ratio_low, ratio_high, decision.verdict, always_ns, auto_ns, never_ns,"
      " decision.threads_used, regret, regret_low, regret_high, success, decision.note"
      " FROM run LEFT JOIN result ON result.run_id = run.id AND {}"
      " LEFT JOIN decision USING (run_id, case_id) LEFT JOIN agenda USING (run_id, case_id)"
      " LEFT JOIN shard ON shard.run_id = run.id AND number = result.shard WHERE {}",
      of_case, rest);
}

Entry read_entry(Rows& rows) {
  Entry entry;
  CaseResult& c = entry.result;
  rows.read(entry.case_id, entry.run, entry.started, entry.command, entry.timing,
            entry.yardstick_ns, entry.inputs, entry.is_finished, entry.conditions.machine_id,
            entry.conditions.isa, entry.conditions.openmp_settings, entry.build_id,
            entry.baseline_id, c.verdict, c.evidence, c.gap, c.note, c.value, c.threads_used,
            c.threshold, c.is_provisional, c.ratio);
  if (const auto verdict = rows.get<std::string>(); !verdict.empty()) {
    Decision& d = entry.decision.emplace(Decision{});
    d.verdict = from_name<Ruling>(verdict);
    rows.read(d.always_ns, d.auto_ns, d.never_ns, d.threads_used, d.regret, d.success, d.note);
  }
  return entry;
}

std::vector<Acceptance> read_acceptances(Database& database, std::int64_t case_id) {
  std::vector<Acceptance> found;
  Rows rows = database.query(
      "SELECT who, reason, acceptance.verdict, acceptance.threads_used, latest_run, run.id,"
      " run.started, coalesce(shard.build_id, run.build_id), baseline_id, inputs"
      " FROM acceptance JOIN waiver ON waiver.id = waiver_id JOIN run ON run.id = acceptance.run_id"
      " LEFT JOIN result USING (run_id, case_id)"
      " LEFT JOIN shard ON shard.run_id = run.id AND number = result.shard"
      " WHERE case_id = ? ORDER BY waiver.id DESC",
      case_id);
  for (Acceptance a;
       rows.next(a.waiver.who, a.waiver.reason, a.verdict, a.threads, a.latest_run, a.entry.run,
                 a.entry.started, a.entry.build_id, a.entry.baseline_id, a.entry.inputs);)
    found.push_back(a);
  return found;
}

}  // namespace

History read_history(Database& database, std::int64_t case_id, std::string_view command,
                     std::optional<std::int64_t> from) {
  // Every date sorts before "~".
  static const std::string entries = select_entries(
      "result.case_id = ?1",
      "?2 IN ('', command) AND (evidence NOT NULL OR run.id = ?3) AND (run.started, run.id) <="
      " (coalesce((SELECT started FROM run WHERE id = ?3), '~'), coalesce(?3, 0))"
      " ORDER BY run.started DESC, run.id DESC");
  static const std::string flags = fmt::format(
      "SELECT EXISTS ({} AND case_id = ?1), EXISTS (SELECT 1 FROM decision INDEXED BY"
      " wrong_decision WHERE verdict = 'wrong' AND case_id = ?1)",
      kOpenResults);
  struct Cursor {
    Rows rows;
    std::deque<Entry> entries = {};
    bool has_more = true;
  };
  const auto cursor =
      std::make_shared<Cursor>(Cursor{database.query(entries, case_id, command, from)});
  const auto at = [cursor, case_id](std::size_t index) {
    while (cursor->entries.size() <= index && cursor->has_more) {
      cursor->has_more = cursor->rows.next();
      if (cursor->has_more)
        cursor->entries.emplace_back(read_entry(cursor->rows)).case_id = case_id;
    }
    return index < cursor->entries.size() ? &cursor->entries[index] : nullptr;
  };
  History history{at, read_acceptances(database, case_id)};
  database.query(flags, case_id).next(history.was_ever_flagged, history.was_ever_wrong);
  return history;
}

std::vector<Entry> read_entries(Database& database, std::int64_t run) {
  std::vector<Entry> entries;
  for (Rows rows = database.query(select_entries("TRUE", "run.id = ? AND evidence NOT NULL"), run);
       rows.next();)
    entries.push_back(read_entry(rows));
  return entries;
}

void store_verdict(Database& database, const Entry& entry) {
  const CaseResult& c = entry.result;
  database.run(
      "INSERT INTO result (run_id, case_id, verdict, evidence, note, gap, baseline_id, ratio,"
      " ratio_low, ratio_high, threshold) VALUES (?1, ?2, ?3, ?4, ?5, ?6, nullif(?7, 0), ?8, ?9,"
      " ?10, (SELECT threshold FROM agenda WHERE run_id = ?1 AND case_id = ?2))"
      " ON CONFLICT (run_id, case_id) DO UPDATE SET"
      " (verdict, evidence, note, gap, ratio, ratio_low, ratio_high) = (?3, ?4, ?5, ?6, ?8, ?9, "
      "?10)",
      entry.run, entry.case_id, c.verdict, c.evidence, or_null(c.note), or_null(name_of(c.gap)),
      entry.baseline_id, c.ratio);
  if (entry.decision) store_decision(database, entry.run, entry.case_id, *entry.decision);
  if (!c.is_provisional) take_off_agenda(database, entry.run, entry.case_id);
}

std::vector<KnownCase> cases_with_findings(Database& database) {
  std::vector<KnownCase> cases;
  Rows rows =
      database.query(fmt::format("SELECT id, name, library FROM bench_case WHERE id IN"
                                 " ({} UNION SELECT case_id FROM decision WHERE verdict = 'wrong')",
                                 kOpenResults));
  for (KnownCase known; rows.next(known.id, known.name, known.library);) cases.push_back(known);
  return cases;
}

std::vector<std::int64_t> doubtful_cases(Database& database, std::int64_t run) {
  return database.column<std::int64_t>(
      "SELECT case_id FROM result WHERE run_id = ?1"
      "  AND (gap NOT NULL OR verdict IN ('inconclusive', 'skipped'))"
      " UNION SELECT case_id FROM decision WHERE run_id = ?1 AND verdict = 'inconclusive'"
      " UNION SELECT case_id FROM agenda WHERE run_id = ?1",
      run);
}

std::set<std::string> unsettled_cases(Database& database, std::int64_t run) {
  const auto names = database.column<std::string>(
      "SELECT name FROM run, (SELECT case_id FROM agenda WHERE run_id = ?1 UNION ALL"
      "  SELECT case_id FROM result WHERE run_id = ?1"
      "  AND (verdict = 'inconclusive' AND gap IS NULL OR gap = 'history')) loose"
      " JOIN bench_case ON bench_case.id = loose.case_id"
      " WHERE run.id = ?1 AND NOT EXISTS (SELECT 1 FROM run later CROSS JOIN result"
      "  ON run_id = later.id AND result.case_id = loose.case_id WHERE later.command = 'run'"
      "  AND (later.started, later.id) > (run.started, run.id))",
      run);
  return {names.begin(), names.end()};
}

}  // namespace opbench::results
