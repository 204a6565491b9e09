#include "results/store/accept.h"

#include <set>

#include <fmt/format.h>

#include "results/error.h"
#include "results/store/baselines.h"
#include "results/store/case_results.h"
#include "results/store/imported_verdicts.h"
#include "results/store/known_cases.h"

namespace opbench::results {
namespace {

// One use of `accept`.
class Acceptance {
 public:
  Acceptance(Database& database, const Statement& statement, std::optional<std::int64_t> run)
      : database_(database), waiver_(record(database, "accept", statement)), run_(run) {}

  void add(const KnownCase& known) {
    for (const char* command : {"run", "import"}) {
      for (const StoredResult& stored : results_of(known, command)) {
        if (is_flagged(known, stored)) add_case(known, stored);
      }
    }
    add_decision(known);
  }

  std::vector<Accepted> finish() {
    // Later imports are judged by the level that was accepted.
    judge_imports(database_, imports_);
    return accepted_;
  }

 private:
  // The latest that says anything. Imports have a history for each kind of machine, and so one
  // each.
  std::vector<StoredResult> results_of(const KnownCase& known, std::string_view command) {
    std::vector<StoredResult> found;
    if (command == "import" && !has_had_findings(database_, known.id)) return found;
    std::set<std::int64_t> machines;
    CaseResults results(database_, known.id, command, run_);
    auto stored = results.next();
    if (run_ && stored &&
        (stored->run != *run_ ||
         (is_silent(stored->result) && stored->result.verdict != Verdict::kSlower)))
      return found;
    for (; stored; stored = results.next()) {
      if (is_silent(stored->result)) continue;
      if (machines.insert(stored->machine_id).second) found.push_back(*stored);
      if (run_ || command == "run") break;
    }
    return found;
  }

  bool is_flagged(const KnownCase& known, const StoredResult& stored) {
    const CaseResult& result = stored.result;
    if (find_acceptance(database_, known.id, stored.run, result)) return false;
    if (result.verdict != Verdict::kFailed)
      return result.verdict == Verdict::kSlower || result.gap != Gap::kNone;
    // A failure always breaks its run. Once later runs go on without the case, it can be let go.
    return database_
        .value<int>(
            "SELECT 1 FROM runs failed JOIN runs later USING (command, library, machine)"
            " WHERE failed.run = ? AND (later.started, later.run) > (failed.started, failed.run)",
            stored.run)
        .has_value();
  }

  void add_case(const KnownCase& known, const StoredResult& stored) {
    const CaseResult& result = stored.result;
    const bool is_imported = stored.build_id == 0;
    Accepted one{known.name,
                 known.library,
                 stored.run,
                 std::string(name_of(result.verdict)),
                 result.ratio ? std::optional(result.ratio->estimate) : std::nullopt,
                 result.time_ns.has_value(),
                 is_imported ? Reach::kNone : reach_when_accepted(result)};
    move_baseline(database_, {known.id, stored.machine_id, stored.build_id, stored.run, "accepted",
                              one.reach});
    if (one.reach != Reach::kNone) {
      one.baseline =
          database_.value<std::string>("SELECT hash FROM build WHERE id = ?", stored.build_id)
              .value();
    }
    if (is_imported) imports_.insert(stored.run);
    store(known, one, result.threads_used);
  }

  void add_decision(const KnownCase& known) {
    Rows rows = database_.query(
        "SELECT verdict, run.id, threads_used, regret FROM run CROSS JOIN decision"
        " ON run_id = run.id AND case_id = ?1 WHERE run.id = coalesce(?2, run.id)"
        " AND command != 'sweep' AND verdict != 'inconclusive'"
        " AND (command = 'run' OR verdict = 'wrong') ORDER BY started DESC, run.id DESC",
        known.id, run_);
    if (!rows.next() || rows.get<Ruling>() != Ruling::kWrong) return;
    const auto run = rows.get<std::int64_t>();
    const int threads = rows.get<int>();
    if (find_accepted_decision(database_, known.id, threads)) return;
    store(known, {known.name, known.library, run, "wrong", rows.get<double>()}, threads);
  }

  void store(const KnownCase& known, const Accepted& one, int threads) {
    database_.run("INSERT INTO acceptance VALUES (?, ?, ?, ?, ?)", waiver_, known.id, one.run,
                  one.verdict, threads);
    accepted_.push_back(one);
  }

  Database& database_;
  std::int64_t waiver_;
  std::optional<std::int64_t> run_;
  std::vector<Accepted> accepted_;
  std::set<std::int64_t> imports_;
};

}  // namespace

std::vector<Accepted> accept(Database& database, const Statement& statement,
                             std::optional<std::int64_t> run) {
  std::vector<Accepted> accepted;
  database.transaction([&] {
    const std::vector<KnownCase> cases =
        matching_cases(database, statement.pattern, statement.library);
    Acceptance acceptance(database, statement, run);
    for (const KnownCase& known : cases) acceptance.add(known);
    accepted = acceptance.finish();
    if (!accepted.empty()) return;
    throw InputError(fmt::format(
        "no case that \"{}\" matches has a slowdown, wrong decision or gap to accept in {}; "
        "`opbench check` shows a run's findings. A slowdown that `compare` found can only be muted",
        statement.pattern, run ? fmt::format("run {}", *run) : "its latest run"));
  });
  return accepted;
}

}  // namespace opbench::results
