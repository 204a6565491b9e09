#include "results/store/imported_verdicts.h"

#include <unordered_map>

#include "results/history/standing.h"
#include "results/store/open_findings.h"
#include "results/store/reader.h"
#include "results/store/timelines.h"

namespace opbench::results {
namespace {

void judge_times(Database& database, const RunInfo& info, const Timeline& timeline) {
  const Assessor assessor(timeline);
  const std::optional<Shift>& shift = assessor.shift();
  database.run(
      "UPDATE run SET shift_since = (SELECT uuid FROM run WHERE id = ?), shift_ratio = ?"
      " WHERE id = ?",
      shift ? shift->run : 0, shift ? std::optional(shift->ratio) : std::nullopt, info.number);
  std::unordered_map<std::string, std::size_t> accepted;
  for (std::size_t i = 0; i + 1 < timeline.runs.size(); ++i) {
    Rows rows =
        database.query("SELECT case_name FROM acceptances WHERE run = ?", timeline.runs[i].run);
    while (rows.next()) accepted[rows.get<std::string>()] = i;
  }
  for (const Track& track : timeline.tracks) {
    const auto since = accepted.find(track.name);
    const Comparison found = assessor.judge(
        track, since == accepted.end() ? std::nullopt : std::optional(since->second));
    const auto part = [&](double Interval::*member) {
      return found.ratio ? std::optional(*found.ratio.*member) : std::nullopt;
    };
    database.run(
        "UPDATE result SET verdict = ?, evidence = ?, note = ?, ratio = ?, ratio_low = ?,"
        " ratio_high = ? WHERE run_id = ? AND time_ns NOT NULL"
        " AND case_id = (SELECT id FROM bench_case WHERE name = ? AND library = ?)",
        found.verdict, found.ratio ? Evidence::kHistory : Evidence::kNone, or_null(found.note),
        part(&Interval::estimate), part(&Interval::low), part(&Interval::high), info.number,
        track.name, timeline.library);
  }
}

// A program's benchmarks may be spread over several files a night. So a run is held to the latest
// earlier one that shares a benchmark with it, or if none does, to the one before it. What a run in
// between has is not missing.
void add_missing(Database& database, std::int64_t run, const Timeline& timeline) {
  if (timeline.runs.size() < 2) return;
  const auto earlier = std::span(timeline.runs).first(timeline.runs.size() - 1);
  auto like = std::find_if(earlier.rbegin(), earlier.rend(), [&](const Moment& moment) {
    return database
        .value<int>(
            "SELECT 1 FROM result ours CROSS JOIN result theirs USING (case_id)"
            " WHERE ours.run_id = ? AND theirs.run_id = ? AND theirs.gap IS NOT 'vanished'",
            run, moment.run)
        .has_value();
  });
  if (like == earlier.rend()) like = earlier.rbegin();
  database.run(
      "INSERT OR IGNORE INTO result (run_id, case_id, verdict, evidence, note, gap)"
      " SELECT ?1, case_id, 'missing', 'none', 'the file no longer has it', 'vanished' FROM result"
      " WHERE run_id = ?2 AND (verdict != 'skipped' OR gap NOT NULL) AND NOT (time_ns IS NULL AND"
      "  EXISTS (SELECT 1 FROM acceptance WHERE run_id = ?2 AND case_id = result.case_id))",
      run, like->run);
  for (auto between = earlier.rbegin(); between != like; ++between) {
    database.run(
        "DELETE FROM result WHERE run_id = ? AND gap = 'vanished' AND case_id IN"
        " (SELECT case_id FROM result WHERE run_id = ? AND gap IS NOT 'vanished')",
        run, between->run);
  }
}

void judge(Database& database, std::int64_t run) {
  // This takes back what was worked out before, so that only what the file said is left.
  database.run("DELETE FROM result WHERE run_id = ? AND gap = 'vanished'", run);
  database.run(
      "UPDATE result SET verdict = 'skipped', evidence = 'none', gap = NULL, ratio = NULL,"
      " ratio_low = NULL, ratio_high = NULL WHERE run_id = ? AND gap = 'skip'",
      run);
  const RunInfo info = read_run_info(database, run);
  const Timeline timeline = read_timeline_to(database, info, kJudgedRuns);
  judge_times(database, info, timeline);
  add_missing(database, run, timeline);
  carry_findings(database, run);
}

}  // namespace

void judge_imports(Database& database, const std::set<std::int64_t>& runs) {
  if (runs.empty()) return;
  std::vector<std::int64_t> stale;
  std::set<std::string> programs;
  for (Rows rows = database.query(
           "SELECT id, imported_library FROM run WHERE command = 'import' ORDER BY started, id");
       rows.next();) {
    const auto run = rows.get<std::int64_t>();
    const auto program = rows.get<std::string>();
    if (runs.contains(run)) programs.insert(program);
    if (programs.contains(program)) stale.push_back(run);
  }
  database.transaction([&] {
    for (const std::int64_t run : stale) judge(database, run);
  });
}

void judge_imports_after(Database& database, std::int64_t last) {
  std::set<std::int64_t> runs;
  for (Rows rows = database.query("SELECT id FROM run WHERE command = 'import' AND id > ?", last);
       rows.next();)
    runs.insert(rows.get<std::int64_t>());
  judge_imports(database, runs);
}

}  // namespace opbench::results
