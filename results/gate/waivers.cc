#include "results/gate/waivers.h"

#include <set>

#include <fmt/format.h>

#include "results/gate/baselines.h"
#include "results/gate/imports.h"
#include "results/judge/baselines.h"
#include "results/judge/waivers.h"
#include "results/store/ancestry.h"
#include "results/store/builds.h"
#include "results/store/entries.h"
#include "results/store/reader.h"

namespace opbench::results {
namespace {

// An acceptor records one statement, as soon as that has something to accept.
class Acceptor {
 public:
  Acceptor(Database& database, Statement statement)
      : database_(database), statement_(std::move(statement)) {}

  void take_result(const KnownCase& known, const Entry& entry, const Lineage& lineage) {
    const CaseResult& c = entry.result;
    Accepted& one = take(known, entry, lineage, name_of(c.verdict), c.threads_used);
    if (c.ratio) one.ratio = c.ratio->estimate;
    one.was_timed = c.value.has_value();
    one.reach = entry.command == "run" ? reach_when_accepted(c) : Reach::kNone;
    move_baseline(
        database_,
        {known.id, entry.conditions.machine_id, entry.build_id, entry.run, "accepted", one.reach},
        lineage, {});
    if (one.reach != Reach::kNone) one.baseline = hash_of_build(database_, entry.build_id);
    runs.insert(entry.run);
  }

  void take_decision(const KnownCase& known, const Entry& entry, const Lineage& lineage) {
    const Decision& decision = entry.decision.value();
    take(known, entry, lineage, "wrong", decision.threads_used).ratio = decision.regret.estimate;
  }

  std::vector<Accepted> accepted;
  std::set<std::int64_t> runs;  // These have a result that was accepted.

 private:
  Accepted& take(const KnownCase& known, const Entry& entry, const Lineage& lineage,
                 std::string_view verdict, int threads) {
    if (accepted.empty()) row_ = store_statement(database_, statement_);
    store_acceptance(database_, row_, entry, verdict, threads);
    const RunHeading& run = lineage.ancestry().run(entry.run);
    Accepted& one = accepted.emplace_back(
        Accepted{known.name, known.library, run.number, std::string(verdict), {}});
    one.is_dirty = is_dirty(run);
    return one;
  }

  Database& database_;
  Statement statement_;
  std::int64_t row_ = 0;
};

bool is_superseded(const Lineage& lineage, std::int64_t id) {
  const RunHeading& own = lineage.ancestry().run(id);
  for (const RunHeading& later : lineage.ancestry().runs()) {
    if (later.id == id) break;
    if (lineage.contains(later.id) && std::tie(later.command, later.library, later.machine) ==
                                          std::tie(own.command, own.library, own.machine))
      return true;
  }
  return false;
}

void accept_case(Database& database, Acceptor& acceptor, const KnownCase& known,
                 const Lineage& lineage, bool is_named) {
  const auto from = when(is_named, lineage.head().id);
  for (const char* command : {"run", "import"}) {
    if (is_named && command != lineage.head().command) continue;
    const std::vector<Entry> entries =
        acceptable_results(read_history(database, known.id, lineage, command, from), is_named,
                           [&](std::int64_t run) { return is_superseded(lineage, run); });
    for (const Entry& entry : entries) acceptor.take_result(known, entry, lineage);
  }
  const auto wrong =
      acceptable_decision(read_history(database, known.id, lineage, "", from), is_named);
  if (wrong) acceptor.take_decision(known, *wrong, lineage);
}

}  // namespace

std::vector<Accepted> accept(Database& database, const Statement& statement,
                             std::optional<std::int64_t> number, const Viewpoint& viewpoint) {
  Acceptor acceptor(database, statement);
  database.transaction([&] {
    const std::vector<std::int64_t> parts = find_parts(database, number);
    const auto ancestry = read_ancestry(database);
    std::vector<Lineage> lineages;
    if (number) {
      for (const std::int64_t part : parts) lineages.emplace_back(ancestry, ancestry->run(part));
    } else {
      lineages = lineages_in_view(ancestry, viewpoint, statement.library);
    }
    for (const KnownCase& known : matching_cases(database, statement.pattern, statement.library)) {
      for (const Lineage& lineage : lineages) {
        if (lineage.head().library == known.library)
          accept_case(database, acceptor, known, lineage, number.has_value());
      }
    }
    // Later imports are judged by the level that was accepted.
    judge_imports(database, acceptor.runs);
    if (!acceptor.accepted.empty()) return;
    throw InputError(fmt::format(
        "no case that \"{}\" matches has a slowdown, wrong decision or gap to accept in {}; "
        "`opbench check` shows a run's findings. What `compare` found can be muted, or approved "
        "with the commit trailer Opbench-Accept",
        statement.pattern, number ? fmt::format("run {}", *number) : "its latest run"));
  });
  return acceptor.accepted;
}

// A comparison gets only the trailers between its two sides, so none of those is spent.
void honour_trailers(Database& database, const Lineage& lineage,
                     const std::vector<Trailer>& trailers) {
  if (trailers.empty()) return;
  const RunHeading& run = lineage.head();
  const std::map<std::int64_t, Case> cases = read_cases(database, run.library);
  std::vector<Entry> flagged = read_entries(database, run.id);
  const auto is_wrong = [](const Entry& entry) {
    return entry.decision && entry.decision->verdict == Ruling::kWrong;
  };
  std::erase_if(flagged, [&](const Entry& entry) {
    return !can_be_approved(entry.result) && !is_wrong(entry);
  });
  for (const Trailer& trailer : trailers) {
    Acceptor acceptor(
        database, {trailer.pattern, run.library, trailer.author, trailer.message, trailer.commit});
    const auto has_commit = [&](std::int64_t id) {
      return lineage.ancestry().descends(lineage.ancestry().run(id), trailer.commit);
    };
    for (const Entry& entry : flagged) {
      const KnownCase known{entry.case_id, cases.at(entry.case_id).name, run.library};
      const bool names_subject = trailer.pattern.find(": ") != std::string::npos;
      if (!matches(trailer.pattern, known.name) &&
          !(names_subject && matches(trailer.pattern, full_name(known))))
        continue;
      bool takes_result = false;
      bool takes_decision = false;
      {
        const History history = read_history(database, known.id, lineage, run.command, run.id);
        if (run.command == "run" && is_spent(history, has_commit)) continue;
        takes_result = can_be_approved(entry.result) && !acceptance_of(entry, history);
        takes_decision = is_wrong(entry) && !acceptance_of(entry.decision.value(), history);
      }
      if (takes_result) acceptor.take_result(known, entry, lineage);
      if (takes_decision) acceptor.take_decision(known, entry, lineage);
    }
  }
}

std::int64_t mute(Database& database, Statement statement, const std::string& until) {
  take_library(database, statement.pattern, statement.library);
  std::int64_t count = 0;
  database.transaction([&] {
    count = std::ssize(matching_cases(database, statement.pattern, statement.library));
    const auto is_ended = [&](const auto& old) {
      return old.first == statement.pattern && holds(old.second);
    };
    if (until < today(database) && std::ranges::none_of(read_mutes(database, ""), is_ended)) {
      throw InputError(fmt::format("--until: {} is past, so nothing would be muted; today is {}",
                                   until, today(database)));
    }
    store_statement(database, statement, until);
  });
  return count;
}

}  // namespace opbench::results
