#include "results/gate/waivers.h"

#include <set>

#include <fmt/format.h>

#include "results/gate/imports.h"
#include "results/gate/writer.h"
#include "results/judge/baselines.h"
#include "results/judge/waivers.h"
#include "results/store/builds.h"
#include "results/store/entries.h"
#include "results/store/reader.h"

namespace opbench::results {
namespace {

Accepted accept_result(Database& database, const KnownCase& known, const Entry& entry) {
  const CaseResult& c = entry.result;
  const Reach reach = entry.command == "import" ? Reach::kNone : reach_when_accepted(c);
  move_baseline(database, {known.id, entry.conditions.machine_id, entry.build_id, entry.run,
                           "accepted", reach});
  Accepted one{known.name, known.library, entry.run, std::string(name_of(c.verdict)), {}};
  if (c.ratio) one.ratio = c.ratio->estimate;
  one.was_timed = c.value.has_value();
  one.reach = reach;
  if (reach != Reach::kNone) one.baseline = hash_of_build(database, entry.build_id);
  return one;
}

}  // namespace

std::vector<Accepted> accept(Database& database, const Statement& statement,
                             std::optional<std::int64_t> run) {
  std::vector<Accepted> accepted;
  database.transaction([&] {
    const std::vector<RunHeading> runs = read_headings(database);
    const auto is_superseded = [&](std::int64_t number) {
      const auto own = std::ranges::find(runs, number, &RunHeading::number);
      return std::any_of(runs.begin(), own, [&](const RunHeading& later) {
        return std::tie(later.command, later.library, later.machine) ==
               std::tie(own->command, own->library, own->machine);
      });
    };
    const std::string named = run ? read_run_info(database, run).command : "";
    const std::int64_t row = store_statement(database, statement);
    std::set<std::int64_t> accepted_runs;
    for (const KnownCase& known : matching_cases(database, statement.pattern, statement.library)) {
      for (const char* command : {"run", "import"}) {
        if (run && command != named) continue;
        const std::vector<Entry> entries = acceptable_results(
            read_history(database, known.id, command, run), run.has_value(), is_superseded);
        for (const Entry& entry : entries) {
          accepted.push_back(accept_result(database, known, entry));
          store_acceptance(database, row, entry, accepted.back().verdict,
                           entry.result.threads_used);
          accepted_runs.insert(entry.run);
        }
      }
      const auto wrong =
          acceptable_decision(read_history(database, known.id, "", run), run.has_value());
      if (!wrong) continue;
      accepted.push_back(
          {known.name, known.library, wrong->run, "wrong", wrong->decision->regret.estimate});
      store_acceptance(database, row, *wrong, "wrong", wrong->decision->threads_used);
    }
    // Later imports are judged by the level that was accepted.
    judge_imports(database, accepted_runs);
    if (!accepted.empty()) return;
    throw InputError(fmt::format(
        "no case that \"{}\" matches has a slowdown, wrong decision or gap to accept in {}; "
        "`opbench check` shows a run's findings. A slowdown that `compare` found can only be muted",
        statement.pattern, run ? fmt::format("run {}", *run) : "its latest run"));
  });
  return accepted;
}

std::int64_t mute(Database& database, const Statement& statement, const std::string& until) {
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
