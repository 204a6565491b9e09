#include "results/store/waivers.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "results/error.h"
#include "results/pattern.h"
#include "results/store/known_cases.h"
#include "results/store/reader.h"

namespace opbench::results {
namespace {

std::int64_t record(Database& database, std::string_view action, const Statement& statement,
                    std::string_view until) {
  database.run(
      "INSERT INTO waiver VALUES (NULL, ?, ?, ?, ?, strftime('%Y-%m-%dT%H:%M:%SZ'), ?, ?,"
      " (SELECT max(id) FROM run))",
      action, statement.pattern, or_null(statement.library), statement.who, statement.reason,
      or_null(until));
  return database.value<std::int64_t>("SELECT last_insert_rowid()").value();
}

std::optional<Waiver> first_waiver(Rows rows) {
  if (!rows.next()) return std::nullopt;
  return Waiver{Waiver::Kind::kAccepted, rows.get<std::string>(), rows.get<std::string>()};
}

// It covers the runs of the accepted build that there were. Later ones have the new baseline.
std::optional<Waiver> accepted_case(Database& database, const std::string& name, std::int64_t run) {
  return first_waiver(
      database.query("SELECT who, reason FROM bench_case JOIN acceptance ON case_id = bench_case.id"
                     " JOIN waiver ON waiver.id = waiver_id JOIN run ON run.id = run_id"
                     " WHERE name = ?1 AND verdict != 'wrong' AND latest_run >= ?2"
                     " AND (run_id = ?2 OR build_id = (SELECT build_id FROM run WHERE id = ?2)) "
                     "ORDER BY waiver.id DESC",
                     name, run));
}

// It covers every run in which auto errs the same way: by going parallel, or by staying serial.
std::optional<Waiver> accepted_decision(Database& database, const std::string& name,
                                        const std::string& library, int threads) {
  return first_waiver(database.query(
      "SELECT who, reason FROM bench_case JOIN acceptance ON case_id = bench_case.id"
      " JOIN waiver ON waiver.id = waiver_id WHERE name = ? AND bench_case.library = ?"
      " AND verdict = 'wrong' AND (threads_used > 1) = ? ORDER BY waiver.id DESC",
      name, library, threads > 1));
}

// A run in which noise left the case undecided says nothing, so the one before it counts.
std::optional<std::int64_t> latest_run_of(Database& database, std::int64_t case_id) {
  return database.value<std::int64_t>(
      "SELECT run.id FROM run CROSS JOIN result ON run_id = run.id AND case_id = ?"
      " WHERE command = 'run' AND NOT (verdict = 'inconclusive' AND evidence = 'paired')"
      " ORDER BY run.id DESC",
      case_id);
}

std::optional<std::int64_t> latest_ruling_of(Database& database, std::int64_t case_id) {
  return database.value<std::int64_t>(
      "SELECT run.id FROM run CROSS JOIN decision ON run_id = run.id AND case_id = ?"
      " WHERE command != 'sweep' AND verdict != 'inconclusive' ORDER BY run.id DESC",
      case_id);
}

std::optional<Accepted> accept_case(Database& database, std::int64_t waiver, const KnownCase& known,
                                    std::optional<std::int64_t> run) {
  Rows rows = database.query(
      "SELECT verdict, evidence, threads_used, old.hash, ratio, new.hash FROM result"
      " JOIN run ON run.id = result.run_id"
      " LEFT JOIN shard ON shard.run_id = run.id AND number = result.shard"
      " JOIN build new ON new.id = coalesce(shard.build_id, run.build_id)"
      " JOIN build old ON old.id = baseline_id"
      " WHERE run.id = ? AND case_id = ? AND command = 'run'",
      run, known.id);
  if (!rows.next()) return std::nullopt;
  CaseResult result;
  rows.read(result.verdict, result.evidence, result.threads_used, result.baseline);
  const auto ratio = rows.get<std::optional<double>>();
  if (ratio) result.ratio = Interval{*ratio};
  if ((result.verdict != Verdict::kSlower && !result.is_blind()) ||
      accepted_case(database, known.name, *run)) {
    return std::nullopt;
  }
  database.run("INSERT INTO acceptance VALUES (?, ?, ?, ?, ?)", waiver, known.id, run,
               result.verdict, result.threads_used);
  const auto hash = rows.get<std::string>();
  database.run(
      "INSERT INTO baseline SELECT NULL, ?, NULL, id, ?, 'accepted' FROM build WHERE hash = ?",
      known.id, run, hash);
  return Accepted{known.name, known.library, *run, std::string(name_of(result.verdict)),
                  ratio,      hash};
}

// The slowdowns of imported runs, which are worked out and not stored.
class ImportedSlowdowns {
 public:
  explicit ImportedSlowdowns(Database& database) : database_(database) {}

  std::optional<Accepted> accept(std::int64_t waiver, const KnownCase& known,
                                 std::optional<std::int64_t> given) {
    const auto run = database_.value<std::int64_t>(
        "SELECT run.id FROM run CROSS JOIN result ON run_id = run.id AND case_id = ?"
        " WHERE command = 'import' AND run.id = coalesce(?, run.id) ORDER BY started DESC, run.id "
        "DESC",
        known.id, given);
    if (!run) return std::nullopt;
    const auto [slot, is_new] = ratios_.try_emplace(*run);
    for (const CaseResult& c :
         is_new ? read_run(database_, run).cases : std::vector<CaseResult>()) {
      if (c.verdict == Verdict::kSlower) slot->second[c.name] = c.ratio.value().estimate;
    }
    if (!slot->second.contains(known.name) || accepted_case(database_, known.name, *run))
      return std::nullopt;
    database_.run("INSERT INTO acceptance VALUES (?, ?, ?, 'slower', 1)", waiver, known.id, run);
    return Accepted{known.name, known.library, *run, "slower", slot->second[known.name], ""};
  }

 private:
  Database& database_;
  std::map<std::int64_t, std::map<std::string, double>> ratios_;
};

std::optional<Accepted> accept_decision(Database& database, std::int64_t waiver,
                                        const KnownCase& known, std::optional<std::int64_t> run) {
  Rows rows = database.query(
      "SELECT threads_used, regret FROM decision WHERE run_id = ? AND case_id = ? AND verdict = "
      "'wrong'",
      run, known.id);
  if (!rows.next()) return std::nullopt;
  const int threads = rows.get<int>();
  if (accepted_decision(database, known.name, known.library, threads)) return std::nullopt;
  database.run("INSERT INTO acceptance VALUES (?, ?, ?, 'wrong', ?)", waiver, known.id, run,
               threads);
  return Accepted{known.name, known.library, *run, "wrong", rows.get<double>(), ""};
}

struct Mute {
  std::string pattern;
  Waiver waiver;
};

// The last word on each pattern, those that last longest first.
std::vector<Mute> read_mutes(Database& database, const std::string& library) {
  const std::string now = today(database);
  std::vector<Mute> mutes;
  Rows rows = database.query(
      "SELECT pattern, who, reason, until, max(id) FROM waiver WHERE action = 'mute'"
      " AND coalesce(library, ?1) = ?1 GROUP BY pattern ORDER BY until DESC",
      library);
  while (rows.next()) {
    auto& [pattern, waiver] = mutes.emplace_back();
    rows.read(pattern, waiver.who, waiver.reason, waiver.until);
    waiver.kind = waiver.until >= now ? Waiver::Kind::kMuted : Waiver::Kind::kExpired;
  }
  return mutes;
}

}  // namespace

std::vector<Accepted> accept(Database& database, const Statement& statement,
                             std::optional<std::int64_t> run) {
  std::vector<Accepted> accepted;
  database.transaction([&] {
    const std::vector<KnownCase> cases =
        matching_cases(database, statement.pattern, statement.library);
    const std::int64_t waiver = record(database, "accept", statement, "");
    ImportedSlowdowns imported(database);
    for (const KnownCase& known : cases) {
      for (const auto& one :
           {imported.accept(waiver, known, run),
            accept_case(database, waiver, known, run ? run : latest_run_of(database, known.id)),
            accept_decision(database, waiver, known,
                            run ? run : latest_ruling_of(database, known.id))}) {
        if (one) accepted.push_back(*one);
      }
    }
    if (!accepted.empty()) return;
    throw InputError(fmt::format(
        "no case that \"{}\" matches has a slowdown, wrong decision or blind spot to accept in {}; "
        "`opbench check` shows a run's findings. A slowdown that `compare` found can only be muted",
        statement.pattern, run ? fmt::format("run {}", *run) : "its latest run"));
  });
  return accepted;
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

void apply_waivers(Database& database, Run& run) {
  const std::string& library = run.info.build.library;
  const std::vector<Mute> mutes = read_mutes(database, library);
  const auto or_muted = [&](std::optional<Waiver> accepted, const std::string& name) {
    const auto found =
        std::ranges::find_if(mutes, [&](const Mute& mute) { return matches(mute.pattern, name); });
    return accepted || found == mutes.end() ? std::move(accepted) : found->waiver;
  };
  for (CaseResult& c : run.cases) {
    if (c.verdict != Verdict::kSlower) continue;
    c.waiver = or_muted(accepted_case(database, c.name, run.info.number), c.name);
  }
  for (Decision& d : run.decisions) {
    if (d.verdict != Ruling::kWrong) continue;
    d.waiver = or_muted(accepted_decision(database, d.name, library, d.threads_used), d.name);
  }
}

std::string today(Database& database) {
  return database.value<std::string>("SELECT date()").value();
}

}  // namespace opbench::results
