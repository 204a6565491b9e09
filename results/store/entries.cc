#include "results/store/entries.h"

#include <deque>

#include <fmt/format.h>

#include "results/store/regions.h"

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
      " coalesce(shard.build_id, run.build_id), result.baseline_id,"
      " coalesce(result.verdict, 'inconclusive'), coalesce(evidence, 'none'),"
      " iif(evidence IS NULL, 'budget', gap),"
      " iif(evidence IS NULL, 'the budget left it out', result.note), coalesce(time_ns, value),"
      " result.threads_used, coalesce(result.threshold, run.threshold), position NOT NULL AND "
      "evidence NOT NULL, since,"
      " ratio, ratio_low, ratio_high, decision.verdict, always_ns, auto_ns, never_ns,"
      " decision.threads_used, regret, regret_low, regret_high, success, decision.note"
      " FROM run LEFT JOIN result ON result.run_id = run.id AND {}"
      " LEFT JOIN decision USING (run_id, case_id) LEFT JOIN pending USING (run_id, case_id)"
      " LEFT JOIN shard ON shard.run_id = run.id AND shard.number = result.shard WHERE {}",
      of_case, rest);
}

Entry read_entry(Database& database, Rows& rows) {
  Entry entry;
  CaseResult& c = entry.result;
  rows.read(entry.case_id, entry.run, entry.started, entry.command, entry.timing,
            entry.yardstick_ns, entry.inputs, entry.is_finished, entry.conditions.machine_id,
            entry.conditions.isa, entry.conditions.openmp_settings, entry.build_id,
            entry.baseline_id, c.verdict, c.evidence, c.gap, c.note, c.value, c.threads_used,
            c.threshold, c.is_provisional, c.since, c.ratio);
  if (const auto verdict = rows.get<std::string>(); !verdict.empty()) {
    Decision& d = entry.decision.emplace(Decision{});
    d.verdict = from_name<Ruling>(verdict);
    rows.read(d.always_ns, d.auto_ns, d.never_ns, d.threads_used, d.regret, d.success, d.note);
    d.regions = read_regions(database, entry.run, entry.case_id);
  }
  return entry;
}

std::vector<Acceptance> read_acceptances(Database& database, std::int64_t case_id,
                                         const Lineage& lineage) {
  std::vector<Acceptance> found;
  Rows rows = database.query(
      "SELECT who, reason, acceptance.verdict, acceptance.threads_used, latest_run, run.id,"
      " waiver.git_commit NOT NULL, coalesce(shard.build_id, run.build_id), baseline_id, inputs"
      " FROM acceptance JOIN waiver ON waiver.id = waiver_id JOIN run ON run.id = acceptance.run_id"
      " LEFT JOIN result USING (run_id, case_id)"
      " LEFT JOIN shard ON shard.run_id = run.id AND shard.number = result.shard"
      " WHERE case_id = ? ORDER BY waiver.id DESC",
      case_id);
  for (Acceptance a; rows.next(a.waiver.who, a.waiver.reason, a.verdict, a.decision.threads_used,
                               a.latest_run, a.entry.run, a.is_by_trailer, a.entry.build_id,
                               a.entry.baseline_id, a.entry.inputs);) {
    if (!lineage.contains(a.entry.run)) continue;
    if (a.verdict == "wrong") a.decision.regions = read_regions(database, a.entry.run, case_id);
    found.push_back(a);
  }
  return found;
}

// This picks the runs of the command ?2 up to the run ?3, latest first. Every date sorts before
// "~".
constexpr const char* kRunsUpTo =
    "?2 IN ('', command) AND (run.started, run.id) <="
    " (coalesce((SELECT started FROM run WHERE id = ?3), '~'), coalesce(?3, 0))"
    " ORDER BY run.started DESC, run.id DESC";

std::vector<FindingState> read_findings(Rows rows, const Lineage& lineage) {
  std::vector<FindingState> found;
  for (FindingState one; rows.next(one.run, one.kind, one.opened, one.state, one.measured);) {
    if (lineage.contains(one.run)) found.push_back(one);
  }
  return found;
}

}  // namespace

History read_history(Database& database, std::int64_t case_id, const Lineage& lineage,
                     std::string_view command, std::optional<std::int64_t> from) {
  static const std::string entries = select_entries(
      "result.case_id = ?1", fmt::format("(evidence NOT NULL OR run.id = ?3) AND {}", kRunsUpTo));
  static const std::string one_entry = select_entries("result.case_id = ?1", "run.id = ?2");
  static const std::string findings = fmt::format(
      "SELECT run_id, kind, opened_id, state, measured_id FROM finding CROSS JOIN run"
      " ON run.id = run_id WHERE case_id = ?1 AND {}",
      kRunsUpTo);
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
  const auto at = [&database, cursor, case_id, &lineage](std::size_t index) {
    while (cursor->entries.size() <= index && cursor->has_more) {
      cursor->has_more = cursor->rows.next();
      if (!cursor->has_more) break;
      Entry entry = read_entry(database, cursor->rows);
      if (lineage.contains(entry.run))
        cursor->entries.emplace_back(std::move(entry)).case_id = case_id;
    }
    return index < cursor->entries.size() ? &cursor->entries[index] : nullptr;
  };
  const auto in_run = [&database, case_id](std::int64_t run) {
    Rows rows = database.query(one_entry, case_id, run);
    rows.next();
    Entry entry = read_entry(database, rows);
    entry.case_id = case_id;
    return entry;
  };
  History history{at, in_run, read_acceptances(database, case_id, lineage),
                  read_findings(database.query(findings, case_id, command, from), lineage)};
  database.query(flags, case_id).next(history.was_ever_flagged, history.was_ever_wrong);
  return history;
}

std::vector<Entry> read_entries(Database& database, std::int64_t run) {
  std::vector<Entry> entries;
  for (Rows rows = database.query(select_entries("TRUE", "run.id = ? AND evidence NOT NULL"), run);
       rows.next();)
    entries.push_back(read_entry(database, rows));
  return entries;
}

void store_verdict(Database& database, std::int64_t run, std::int64_t case_id,
                   const CaseResult& c) {
  database.run(
      "UPDATE result SET (verdict, evidence, note, gap, since, ratio, ratio_low, ratio_high) ="
      " (?, ?, ?, ?, nullif(?, 0), ?, ?, ?) WHERE run_id = ? AND case_id = ?",
      c.verdict, c.evidence, or_null(c.note), or_null(name_of(c.gap)), c.since, c.ratio, run,
      case_id);
}

void store_gap(Database& database, std::int64_t run, std::int64_t case_id, Gap gap,
               std::string_view note) {
  database.run(
      "UPDATE result SET gap = ?, note = coalesce(?, note) WHERE run_id = ? AND case_id = ?", gap,
      or_null(note), run, case_id);
}

void store_findings(Database& database, std::int64_t run, std::int64_t case_id,
                    const std::vector<FindingState>& states) {
  database.run("DELETE FROM finding WHERE case_id = ? AND run_id = ?", case_id, run);
  for (const FindingState& one : states) {
    database.run("INSERT INTO finding VALUES (?, ?, ?, ?, ?, ?)", case_id, run, one.kind,
                 one.opened, one.state, one.measured);
  }
}

void forget_findings(Database& database, std::int64_t run) {
  database.run("DELETE FROM finding WHERE run_id = ?", run);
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

std::vector<std::int64_t> cases_to_follow(Database& database, std::int64_t run,
                                          std::optional<std::int64_t> case_id) {
  return database.column<std::int64_t>(
      "SELECT case_id FROM result own WHERE run_id = ?1 AND case_id BETWEEN ?2 AND ?3"
      "  AND (verdict IN ('slower', 'skipped')"
      "       OR EXISTS (SELECT 1 FROM finding WHERE case_id = own.case_id))"
      " UNION SELECT case_id FROM decision WHERE run_id = ?1 AND case_id BETWEEN ?2 AND ?3"
      "  AND verdict = 'wrong'"
      " UNION SELECT case_id FROM pending own WHERE run_id = ?1 AND case_id BETWEEN ?2 AND ?3"
      "  AND (SELECT finished FROM run WHERE id = ?1) NOT NULL"
      "  AND EXISTS (SELECT 1 FROM finding WHERE case_id = own.case_id)",
      run, case_id.value_or(0), case_id.value_or(INT64_MAX));
}

std::set<std::string> unsettled_cases(Database& database, std::int64_t run,
                                      const Lineage& lineage) {
  std::string later;
  for (const RunHeading& other : lineage.ancestry().runs()) {
    if (other.id == run) break;
    if (other.command == "run" && lineage.contains(other.id)) later += fmt::format("{},", other.id);
  }
  const auto names = database.column<std::string>(
      "SELECT name FROM (SELECT case_id FROM pending WHERE run_id = ?1 UNION ALL"
      "  SELECT case_id FROM result WHERE run_id = ?1"
      "  AND (verdict = 'inconclusive' AND gap IS NULL OR gap = 'history')) loose"
      " JOIN bench_case ON bench_case.id = loose.case_id"
      " WHERE NOT EXISTS (SELECT 1 FROM json_each(?2) later CROSS JOIN result"
      "  ON run_id = later.value AND result.case_id = loose.case_id)",
      run, fmt::format("[{}0]", later));
  return {names.begin(), names.end()};
}

}  // namespace opbench::results
