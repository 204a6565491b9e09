#include "results/store/gate.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "results/error.h"
#include "results/store/open_findings.h"
#include "results/store/reader.h"

namespace opbench::results {
namespace {

// Imports of one program from several kinds of machine belong to one night if they are this close.
constexpr double kNightDays = 0.5;
// A narrow run does not speak for what a run this much earlier left open.
constexpr double kRecentDays = 2;

struct Candidates {
  std::vector<Run> runs = {};  // Latest first.
  std::vector<OtherRun> incomplete = {};
};

// Whether it left a case uncompared that no later run has settled.
bool has_loose_ends(Database& database, std::int64_t run) {
  return database
      .value<int>(
          "SELECT 1 FROM run, (SELECT case_id FROM agenda WHERE run_id = ?1 UNION ALL"
          "  SELECT case_id FROM result WHERE run_id = ?1"
          "  AND (verdict = 'inconclusive' AND gap IS NULL OR gap = 'history')) loose"
          " WHERE run.id = ?1 AND NOT EXISTS (SELECT 1 FROM run later CROSS JOIN result"
          "  ON run_id = later.id AND result.case_id = loose.case_id WHERE later.command = 'run'"
          "  AND (later.started, later.id) > (run.started, run.id))",
          run)
      .has_value();
}

// Only what is still open of an earlier run. It is absent if all of that is accepted or muted.
std::optional<Run> excerpt_of(Run run, const OpenFindings& open) {
  std::erase_if(run.cases, [&](const CaseResult& c) {
    return !open.cases.contains(c.name) || holds(c.waiver);
  });
  std::erase_if(run.decisions, [&](const Decision& d) {
    return !open.decisions.contains(d.name) || holds(d.waiver);
  });
  if (run.cases.empty() && run.decisions.empty()) return std::nullopt;
  return Run{.info = run.info, .cases = run.cases, .decisions = run.decisions, .is_excerpt = true};
}

Candidates runs_with_a_say(Database& database, const GateQuery& query) {
  const std::map<std::int64_t, OpenFindings> open = read_open_findings(database);
  struct Latest {
    double day = 0;
    std::set<std::string> machines = {};
  };
  std::map<std::pair<std::string, std::string>, Latest> latest;
  Candidates found;
  std::vector<Run>& runs = found.runs;
  Rows rows = database.query(
      "SELECT run, command, library, machine, julianday(started) FROM runs"
      " WHERE ?1 IN ('', label) AND ?2 IN ('', library) ORDER BY started DESC, run DESC",
      query.label, query.library);
  while (rows.next()) {
    std::int64_t number = 0;
    std::string command;
    std::string library;
    std::string machine;
    double day = 0;
    rows.read(number, command, library, machine, day);
    const auto [slot, is_latest] = latest.try_emplace({command, library}, Latest{day});
    const bool is_of_the_same_night =
        slot->second.machines.insert(machine).second && slot->second.day - day < kNightDays;
    if (runs.empty() || (command == "run" && is_latest) ||
        (command == "import" && is_of_the_same_night)) {
      runs.push_back(read_run(database, number));
    } else if (auto excerpt = open.contains(number)
                                  ? excerpt_of(read_run(database, number), open.at(number))
                                  : std::nullopt) {
      runs.push_back(std::move(*excerpt));
    } else if (command == "run" && slot->second.day - day < kRecentDays &&
               has_loose_ends(database, number)) {
      found.incomplete.push_back({number, library});
    }
  }
  return found;
}

}  // namespace

Run read_gate(Database& database, const GateQuery& query) {
  Candidates found;
  database.snapshot([&] { found = runs_with_a_say(database, query); });
  std::vector<Run>& runs = found.runs;
  if (runs.empty()) {
    // It throws if there are no runs at all.
    if (query.label.empty()) read_run_info(database, std::nullopt);
    throw InputError(fmt::format("{}{} has no run{}{}; `opbench runs` lists them",
                                 query.label.empty() ? "" : "--label: ", database.file().string(),
                                 query.label.empty() ? "" : " \"" + query.label + '"',
                                 query.library.empty() ? "" : " of " + query.library));
  }
  std::vector<Summary> summaries;
  for (Run& run : runs) {
    run.strictness = query.strictness;
    summaries.push_back(summarise(run));
  }
  const auto worst = static_cast<std::size_t>(
      std::ranges::max_element(summaries, {}, &Summary::status) - summaries.begin());
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const Summary& summary = summaries[i];
    if (i != worst && (summary.status != Status::kClean || summary.has_doubts() || runs[i].shift))
      runs[worst].others.push_back(
          {runs[i].info.number, runs[i].info.build.library, summary.status});
  }
  std::ranges::copy(found.incomplete, std::back_inserter(runs[worst].others));
  return std::move(runs[worst]);
}

}  // namespace opbench::results
