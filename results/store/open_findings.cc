#include "results/store/open_findings.h"

#include <algorithm>
#include <vector>

#include "results/judge/coverage.h"
#include "results/store/case_results.h"
#include "results/store/known_cases.h"
#include "results/store/waivers.h"

namespace opbench::results {
namespace {

std::vector<std::int64_t> numbers_of(Rows rows) {
  std::vector<std::int64_t> numbers;
  while (rows.next()) numbers.push_back(rows.get<std::int64_t>());
  return numbers;
}

// The latest result that found the case slower, unless it has been mended or accepted since.
std::optional<StoredResult> open_slowdown(Database& database, std::int64_t case_id,
                                          std::string_view command,
                                          std::optional<std::int64_t> from = {}) {
  if (!has_had_findings(database, case_id)) return std::nullopt;
  std::vector<CaseResult> later;
  CaseResults results(database, case_id, command, from);
  while (auto stored = results.next()) {
    const CaseResult& result = stored->result;
    if (find_acceptance(database, case_id, stored->run, result)) return std::nullopt;
    if (result.verdict == Verdict::kSlower) {
      const auto ends_it = [&](const CaseResult& c) { return shows_mended(c, result.evidence); };
      return std::ranges::any_of(later, ends_it) ? std::nullopt : stored;
    }
    // An imported time is judged by all the runs before it, and so has the last word.
    const bool has_last_word = command == "import"
                                   ? result.time_ns.has_value()
                                   : result.gap == Gap::kNone && shows_mended(result, {});
    if (has_last_word) return std::nullopt;
    later.push_back(result);
  }
  return std::nullopt;
}

// Whether the kind of machine that skipped a case in this run timed it before, and nobody has
// accepted its absence since.
bool is_expected(Database& database, std::int64_t case_id, std::string_view command,
                 std::int64_t run) {
  CaseResults results(database, case_id, command, run);
  const std::int64_t machine = results.next().value().machine_id;
  while (const auto stored = results.next()) {
    const CaseResult& result = stored->result;
    if (stored->machine_id != machine) continue;
    if (result.time_ns) return true;
    if (result.gap == Gap::kSkip) return !find_acceptance(database, case_id, stored->run, result);
    if (result.verdict == Verdict::kSkipped) return false;
  }
  return false;
}

// Gives a case that the budget left out a result, so that it can be red.
void add_left_out(Database& database, std::int64_t run, std::int64_t case_id, std::int64_t like) {
  database.run(
      "INSERT OR IGNORE INTO result (run_id, case_id, verdict, evidence, note, baseline_id, gap,"
      " threshold) SELECT ?1, ?2, 'inconclusive', 'none', 'the budget left it out',"
      " (SELECT baseline_id FROM result WHERE run_id = ?3 AND case_id = ?2), 'budget', threshold"
      " FROM agenda WHERE run_id = ?1 AND case_id = ?2",
      run, case_id, like);
  database.run("DELETE FROM agenda WHERE run_id = ? AND case_id = ?", run, case_id);
}

void carry_slowdowns(Database& database, std::int64_t run, std::string_view command) {
  for (const std::int64_t case_id : numbers_of(database.query(
           "SELECT case_id FROM result WHERE run_id = ?1 AND verdict NOT IN ('slower', 'failed')"
           " AND (gap NOT NULL OR verdict IN ('inconclusive', 'skipped'))"
           " UNION SELECT case_id FROM agenda WHERE run_id = ?1",
           run))) {
    const auto red = open_slowdown(database, case_id, command, run);
    if (!red) continue;
    add_left_out(database, run, case_id, red->run);
    const Interval ratio = red->result.ratio.value();
    // A pair that is too noisy to prove anything still says best how large the slowdown is now.
    database.run(
        "UPDATE result SET evidence = ?3, ratio = ?4, ratio_low = ?5, ratio_high = ?6"
        " WHERE run_id = ?1 AND case_id = ?2 AND NOT (evidence = ?3 AND ?3 != 'history' AND"
        " coalesce(ratio, 0) > 1 + coalesce(threshold, (SELECT threshold FROM run WHERE id = ?1)))",
        run, case_id, red->result.evidence, ratio.estimate, ratio.low, ratio.high);
    database.run(
        "UPDATE result SET verdict = 'slower',"
        " gap = coalesce(gap, iif(verdict = 'skipped', 'skip', 'noise'))"
        " WHERE run_id = ? AND case_id = ?",
        run, case_id);
  }
}

// A decision is wrong only for a kind of machine and its settings, and only while auto makes it.
void carry_decisions(Database& database, std::int64_t run) {
  for (const std::int64_t case_id : numbers_of(database.query(
           "SELECT case_id FROM (SELECT case_id FROM agenda WHERE run_id = ?1"
           " UNION SELECT case_id FROM result WHERE run_id = ?1 AND gap = 'budget'"
           " UNION SELECT case_id FROM decision WHERE run_id = ?1 AND verdict = 'inconclusive')"
           " WHERE case_id IN (SELECT case_id FROM decision WHERE verdict = 'wrong')",
           run))) {
    const auto earlier = database.value<std::int64_t>(
        "SELECT iif(old.verdict = 'wrong'"
        "  AND coalesce((now.threads_used > 1) = (old.threads_used > 1), 1), run.id, NULL)"
        " FROM run tonight CROSS JOIN run"
        " CROSS JOIN decision old ON old.run_id = run.id AND old.case_id = ?2"
        " JOIN result ON result.run_id = run.id AND result.case_id = ?2"
        " LEFT JOIN shard ON shard.run_id = run.id AND number = result.shard"
        " LEFT JOIN decision now ON now.run_id = ?1 AND now.case_id = ?2"
        " WHERE tonight.id = ?1 AND run.command = 'run' AND old.verdict != 'inconclusive'"
        " AND (run.started, run.id) < (tonight.started, tonight.id)"
        " AND coalesce(shard.machine_id, run.machine_id) = tonight.machine_id"
        " AND coalesce(shard.openmp_settings, run.openmp_settings) = tonight.openmp_settings"
        " ORDER BY run.started DESC, run.id DESC",
        run, case_id);
    if (!earlier) continue;
    add_left_out(database, run, case_id, *earlier);
    database.run(
        "INSERT OR REPLACE INTO decision SELECT ?1, case_id, always_ns, auto_ns, never_ns,"
        " threads_used, regret, regret_low, regret_high, verdict, NULL, ?4, NULL"
        " FROM decision WHERE run_id = ?3 AND case_id = ?2",
        run, case_id, *earlier, "it was wrong before, and has not been measured as mended");
  }
}

}  // namespace

void carry_findings(Database& database, std::int64_t run) {
  const auto command =
      database.value<std::string>("SELECT command FROM run WHERE id = ?", run).value();
  for (const std::int64_t case_id : numbers_of(database.query(
           "SELECT case_id FROM result WHERE run_id = ? AND verdict = 'skipped'", run))) {
    if (is_expected(database, case_id, command, run))
      database.run("UPDATE result SET gap = 'skip' WHERE run_id = ? AND case_id = ?", run, case_id);
  }
  carry_slowdowns(database, run, command);
  carry_decisions(database, run);
}

bool is_retired(Database& database, std::int64_t case_id) {
  const auto last = CaseResults(database, case_id, "run").next();
  return last && last->result.gap == Gap::kVanished &&
         find_acceptance(database, case_id, last->run, last->result);
}

std::map<std::int64_t, OpenFindings> read_open_findings(Database& database) {
  std::map<std::int64_t, OpenFindings> open;
  for (const KnownCase& known : cases_with_findings(database)) {
    for (const char* command : {"run", "import"}) {
      if (const auto red = open_slowdown(database, known.id, command)) {
        open[red->run].cases.insert(known.name);
        continue;
      }
      const auto last = CaseResults(database, known.id, command).next();
      if (!last || last->result.gap == Gap::kHistory) continue;
      const Coverage coverage = coverage_of(last->result);
      if ((coverage == Coverage::kFailed || coverage == Coverage::kUnchecked) &&
          !find_acceptance(database, known.id, last->run, last->result))
        open[last->run].cases.insert(known.name);
    }
  }
  Rows rows = database.query(
      "SELECT name, (SELECT iif(verdict = 'wrong', run.id, 0) FROM run CROSS JOIN decision"
      "  ON run_id = run.id AND case_id = bench_case.id WHERE command = 'run'"
      "  AND (finished NOT NULL OR verdict != 'inconclusive') ORDER BY started DESC, run.id DESC)"
      " FROM bench_case WHERE id IN (SELECT case_id FROM decision WHERE verdict = 'wrong')");
  while (rows.next()) {
    const auto name = rows.get<std::string>();
    if (const auto run = rows.get<std::int64_t>(); run != 0) open[run].decisions.insert(name);
  }
  return open;
}

}  // namespace opbench::results
