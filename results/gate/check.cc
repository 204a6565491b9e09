#include "results/gate/check.h"

#include <fmt/format.h>

#include "results/judge/gate.h"
#include "results/judge/open_findings.h"
#include "results/judge/waivers.h"
#include "results/store/entries.h"
#include "results/store/reader.h"
#include "results/store/waivers.h"

namespace opbench::results {
namespace {

Run with_waivers(Database& database, Run run) {
  const RunInfo& info = run.info;
  const Mutes mutes = read_mutes(database, info.build.library);
  const auto history_of = [&](const std::string& name) {
    return read_history(database, find_case(database, info.build.library, name), "", info.number);
  };
  for (CaseResult& c : run.cases) {
    if (c.verdict != Verdict::kSlower && c.gap == Gap::kNone) continue;
    const History history = history_of(c.name);
    waive(c, history.acceptances.empty() ? std::nullopt : acceptance_of(*history.at(0), history),
          mutes);
  }
  for (CaseResult& c : run.left_out) c.waiver = mute_of(c.name, mutes);
  for (Decision& d : run.decisions) {
    if (d.verdict != Ruling::kWrong || d.waiver) continue;
    d.waiver = acceptance_of(d, history_of(d.name));
    if (!d.waiver) d.waiver = mute_of(d.name, mutes);
  }
  return run;
}

std::map<std::int64_t, OpenFindings> open_findings_by_run(Database& database) {
  std::map<std::int64_t, OpenFindings> open;
  for (const KnownCase& known : cases_with_findings(database)) {
    for (const char* command : {"run", "import"}) {
      const History history = read_history(database, known.id, command);
      if (const Entry* entry = open_result(history)) open[entry->run].cases.insert(known.name);
      if (const Entry* entry = open_decision(history))
        open[entry->run].decisions.insert(known.name);
    }
  }
  return open;
}

}  // namespace

Run read_run(Database& database, std::optional<std::int64_t> number) {
  return with_waivers(database, read_stored_run(database, number));
}

std::vector<RunOverview> read_overviews(Database& database, std::optional<std::int64_t> limit,
                                        const std::optional<Strictness>& strictness) {
  std::vector<RunOverview> overviews;
  for (const RunHeading& heading : read_headings(database)) {
    if (std::ssize(overviews) == limit) break;
    std::map<Verdict, std::int64_t> rest;
    Run run = with_waivers(database, read_stored_run(database, heading.number, &rest));
    run.strictness = strictness;
    overviews.push_back({run.info, summarise(run, rest)});
  }
  std::ranges::reverse(overviews);
  return overviews;
}

Run read_gate(Database& database, const GateQuery& query) {
  std::vector<Run> runs;
  std::vector<OtherRun> incomplete;
  database.snapshot([&] {
    const std::map<std::int64_t, OpenFindings> open = open_findings_by_run(database);
    const std::vector<RunHeading> headings = read_headings(database, query.label, query.library);
    for (std::size_t i = 0; const Relevance relevance : relevance_of(headings)) {
      const RunHeading& heading = headings[i++];
      std::optional<Run> run;
      if (relevance == Relevance::kWhole || open.contains(heading.number))
        run = read_run(database, heading.number);
      if (run && relevance != Relevance::kWhole)
        run = excerpt_of(std::move(*run), open.at(heading.number));
      if (run) runs.emplace_back(std::move(*run)).strictness = query.strictness;
      if (relevance != Relevance::kFindingsAndDoubts) continue;
      const std::set<std::string> unsettled = unsettled_cases(database, heading.number);
      if (unsettled.empty()) continue;
      const std::optional<Run> part =
          query.strictness
              ? unsettled_part_of(read_run(database, heading.number), unsettled, *query.strictness)
              : std::nullopt;
      if (part) runs.push_back(*part);
      if (!part && !run) incomplete.push_back({heading.number, heading.library});
    }
  });
  if (runs.empty()) {
    // It throws if there are no runs at all.
    if (query.label.empty()) read_run_info(database, std::nullopt);
    throw InputError(fmt::format("{}{} has no run{}{}; `opbench runs` lists them",
                                 query.label.empty() ? "" : "--label: ", database.file().string(),
                                 query.label.empty() ? "" : " \"" + query.label + '"',
                                 query.library.empty() ? "" : " of " + query.library));
  }
  Run worst = worst_of(std::move(runs));
  std::ranges::copy(incomplete, std::back_inserter(worst.others));
  return worst;
}

}  // namespace opbench::results
