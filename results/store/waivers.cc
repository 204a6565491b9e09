#include "results/store/waivers.h"

#include <algorithm>

#include <fmt/format.h>

#include "results/error.h"
#include "results/judge/coverage.h"
#include "results/pattern.h"
#include "results/store/known_cases.h"

namespace opbench::results {
namespace {

std::optional<Waiver> first_waiver(Rows rows) {
  if (!rows.next()) return std::nullopt;
  return Waiver{Waiver::Kind::kAccepted, rows.get<std::string>(), rows.get<std::string>()};
}

}  // namespace

std::int64_t record(Database& database, std::string_view action, const Statement& statement,
                    std::string_view until) {
  database.run(
      "INSERT INTO waiver VALUES (NULL, ?, ?, ?, ?, strftime('%Y-%m-%dT%H:%M:%SZ'), ?, ?,"
      " (SELECT max(id) FROM run))",
      action, statement.pattern, or_null(statement.library), statement.who, statement.reason,
      or_null(until));
  return database.value<std::int64_t>("SELECT last_insert_rowid()").value();
}

std::int64_t mute(Database& database, const Statement& statement, const std::string& until) {
  std::int64_t count = 0;
  database.transaction([&] {
    count = std::ssize(matching_cases(database, statement.pattern, statement.library));
    const std::string now = today(database);
    if (until < now && !database.value<int>("SELECT 1 FROM mutes WHERE pattern = ? AND until >= ?",
                                            statement.pattern, now)) {
      throw InputError(
          fmt::format("--until: {} is past, so nothing would be muted; today is {}", until, now));
    }
    record(database, "mute", statement, until);
  });
  return count;
}

Mutes::Mutes(Database& database, const std::string& library) {
  const std::string now = today(database);
  // The last word on each pattern holds.
  Rows rows = database.query(
      "SELECT pattern, who, reason, until, max(id) FROM waiver WHERE action = 'mute'"
      " AND coalesce(library, ?1) = ?1 GROUP BY pattern ORDER BY until DESC",
      library);
  while (rows.next()) {
    auto& [pattern, waiver] = by_pattern_.emplace_back();
    rows.read(pattern, waiver.who, waiver.reason, waiver.until);
    waiver.kind = waiver.until >= now ? Waiver::Kind::kMuted : Waiver::Kind::kExpired;
  }
}

std::optional<Waiver> Mutes::of(const std::string& case_name) const {
  for (const auto& [pattern, waiver] : by_pattern_) {
    if (matches(pattern, case_name)) return waiver;
  }
  return std::nullopt;
}

// A result that only repeats an earlier slowdown is covered with that one.
std::optional<Waiver> find_acceptance(Database& database, std::int64_t case_id, std::int64_t run,
                                      const CaseResult& result) {
  const bool is_slower = result.verdict == Verdict::kSlower;
  return first_waiver(database.query(
      "SELECT who, reason FROM acceptance JOIN waiver ON waiver.id = waiver_id"
      " JOIN run accepted ON accepted.id = run_id JOIN run ON run.id = ?2"
      " WHERE case_id = ?1 AND verdict != 'wrong' AND latest_run >= ?2 AND (run_id = ?2"
      "  OR ?4 AND (accepted.started, accepted.id) < (run.started, run.id)"
      "  OR accepted.build_id = run.build_id AND (verdict = 'slower' OR NOT ?3) AND"
      "   (SELECT baseline_id FROM result WHERE run_id = accepted.id AND case_id = ?1) IS"
      "   (SELECT baseline_id FROM result WHERE run_id = ?2 AND case_id = ?1))"
      " ORDER BY waiver.id DESC",
      case_id, run, is_slower, is_slower && is_silent(result)));
}

std::optional<Waiver> find_accepted_decision(Database& database, std::int64_t case_id,
                                             int threads) {
  return first_waiver(
      database.query("SELECT who, reason FROM acceptance JOIN waiver ON waiver.id = waiver_id"
                     " WHERE case_id = ? AND verdict = 'wrong' AND (threads_used > 1) = ?"
                     " ORDER BY waiver.id DESC",
                     case_id, threads > 1));
}

void apply_waivers(Database& database, Run& run) {
  const std::string& library = run.info.build.library;
  const Mutes mutes(database, library);
  const auto id_of = [&](const std::string& name) {
    return database
        .value<std::int64_t>("SELECT id FROM bench_case WHERE name = ? AND library = ?", name,
                             library)
        .value();
  };
  for (CaseResult& c : run.cases) {
    if (c.verdict != Verdict::kSlower && c.gap == Gap::kNone) continue;
    c.waiver = find_acceptance(database, id_of(c.name), run.info.number, c);
    if (c.waiver && is_silent(c)) {
      // The slowdown that it repeats is accepted, but this run still has not compared it.
      c.verdict = Verdict::kInconclusive;
      c.evidence = Evidence::kNone;
      c.ratio.reset();
      c.waiver.reset();
    }
    if (!c.waiver) c.waiver = mutes.of(c.name);
  }
  for (CaseResult& c : run.left_out) c.waiver = mutes.of(c.name);
  for (Decision& d : run.decisions) {
    if (d.verdict != Ruling::kWrong || d.waiver) continue;
    d.waiver = find_accepted_decision(database, id_of(d.name), d.threads_used);
    if (!d.waiver) d.waiver = mutes.of(d.name);
  }
}

std::string today(Database& database) {
  return database.value<std::string>("SELECT date()").value();
}

}  // namespace opbench::results
