#include "results/gate/check.h"

#include <fmt/format.h>

#include "results/gate/baselines.h"
#include "results/judge/coverage.h"
#include "results/judge/gate.h"
#include "results/judge/open_findings.h"
#include "results/judge/waivers.h"
#include "results/store/ancestry.h"
#include "results/store/entries.h"
#include "results/store/reader.h"
#include "results/store/waivers.h"

namespace opbench::results {
namespace {

// An import has no end of its own, and is judged anew when an acceptance bears on it.
Run with_waivers(Database& database, Run run, const Lineage& lineage, bool as_it_ended = false) {
  const RunInfo& info = run.info;
  const bool is_past = as_it_ended && !info.is_imported() && !info.finished.empty();
  const Mutes mutes = read_mutes(database, info.build.library, is_past ? info.finished : "");
  const auto waiver_of = [&](const std::string& name, const auto& acceptance) {
    History history =
        read_history(database, find_case(database, info.build.library, name), lineage, "", info.id);
    if (is_past) forget_later_acceptances(history, info.id);
    const std::optional<Waiver> accepted = acceptance(history);
    return accepted ? accepted : mute_of(name, mutes);
  };
  for (CaseResult& c : run.cases) {
    if (c.verdict == Verdict::kSlower || c.gap != Gap::kNone)
      c.waiver = waiver_of(c.name, [](const History& history) { return acceptance_of(history); });
  }
  for (CaseResult& c : run.left_out) c.waiver = mute_of(c.name, mutes);
  for (Decision& d : run.decisions) {
    if (d.verdict == Ruling::kWrong && !d.waiver)
      d.waiver =
          waiver_of(d.name, [&](const History& history) { return acceptance_of(d, history); });
  }
  return run;
}

// Returns whether a later run has had the case under another of its names.
bool goes_on_renamed(Database& database, const Lineage& lineage, std::int64_t case_id,
                     const std::vector<std::int64_t>& names) {
  const auto last_run = [&](std::int64_t id) {
    const History history = read_history(database, id, lineage, "run");
    const Entry* last = history.at(0);
    return last == nullptr ? std::pair(std::string(), std::int64_t{0})
                           : std::pair(last->started, last->run);
  };
  return std::ranges::any_of(names,
                             [&](std::int64_t id) { return last_run(id) > last_run(case_id); });
}

// Calls `take` with each open finding of the lineage, its case's history, and whether it is a wrong
// decision. A decision that was accepted is among them.
void for_open_findings(Database& database, const Lineage& lineage,
                       const std::vector<KnownCase>& cases, const auto& take) {
  const Renamed renamed = read_renamed(database, lineage);
  for (const KnownCase& known : cases) {
    if (known.library != lineage.head().library ||
        (renamed.contains(known.id) &&
         goes_on_renamed(database, lineage, known.id, renamed.at(known.id))))
      continue;
    for (const char* command : {"run", "import"}) {
      const History history = read_history(database, known.id, lineage, command);
      for (const OpenFinding& open : open_results(history)) take(known, open, history, false);
      for (const OpenFinding& open : open_findings(history, FindingState::Kind::kWrong))
        take(known, open, history, true);
    }
  }
}

std::map<std::int64_t, OpenFindings> open_findings_by_run(Database& database,
                                                          const std::vector<Lineage>& lineages) {
  std::map<std::int64_t, OpenFindings> by_run;
  const std::vector<KnownCase> cases = cases_with_findings(database);
  for (const Lineage& lineage : lineages) {
    for_open_findings(database, lineage, cases,
                      [&](const KnownCase& known, const OpenFinding& open,
                          const History& /*history*/, bool is_decision) {
                        OpenFindings& own = by_run[open.entry.run];
                        (is_decision ? own.decisions : own.cases).insert(known.name);
                      });
  }
  return by_run;
}

// Returns the run since which a case has had its latest verdict and gap.
std::int64_t first_run_like_latest(const History& history) {
  const CaseResult& last = history.at(0)->result;
  const auto is_alike = [&](const Entry* earlier) {
    return earlier != nullptr && earlier->result.verdict == last.verdict &&
           earlier->result.gap == last.gap;
  };
  std::size_t first = 0;
  while (is_alike(history.at(first + 1))) ++first;
  return history.at(first)->run;
}

// Returns the latest run before a finding's first that measured the case as sound, or 0.
std::int64_t last_good_run(Database& database, const Lineage& lineage,
                           const StandingFinding& finding) {
  const History history =
      read_history(database, finding.entry.case_id, lineage, finding.entry.command, finding.opened);
  for (std::size_t i = 1; const Entry* entry = history.at(i); ++i) {
    const Coverage coverage = coverage_of(entry->result);
    const bool is_good = finding.is_decision
                             ? entry->decision && entry->decision->verdict == Ruling::kRight
                             : entry->result.verdict != Verdict::kSlower &&
                                   (coverage == Coverage::kCompared || coverage == Coverage::kNew);
    if (is_good) return entry->run;
  }
  return 0;
}

// Returns the runs that bear on the verdict, latest first, and puts down the lineage of each.
std::vector<RunHeading> runs_in_view(const std::vector<Lineage>& lineages, const GateQuery& query,
                                     std::map<std::int64_t, const Lineage*>& lineage_of) {
  std::vector<RunHeading> runs;
  if (lineages.empty()) return runs;
  std::set<std::int64_t> passed;
  for (const RunHeading& run : lineages[0].ancestry().runs()) {
    passed.insert(run.id);
    // A run that came after the head has only filled in its past.
    const auto lineage = std::ranges::find_if(lineages, [&](const Lineage& one) {
      return run.command == "run" ? one.contains(run.id) && passed.contains(one.head().id)
                                  : one.head().library == run.library;
    });
    if (lineage == lineages.end() || (!query.label.empty() && run.label != query.label)) continue;
    lineage_of[run.id] = &*lineage;
    runs.push_back(run);
  }
  return runs;
}

}  // namespace

Run read_part(Database& database, std::int64_t id) {
  return with_waivers(database, read_stored_run(database, id), read_lineage(database, id));
}

Run read_run(Database& database, std::optional<std::int64_t> number) {
  std::vector<Run> parts;
  for (const std::int64_t id : find_parts(database, number))
    parts.push_back(read_part(database, id));
  return join_parts(std::move(parts));
}

Run read_as_it_ended(Database& database, const std::shared_ptr<const Ancestry>& ancestry,
                     std::int64_t number, std::map<Verdict, std::int64_t>* rest) {
  std::vector<Run> parts;
  for (const std::int64_t id : find_parts(database, number)) {
    parts.push_back(with_waivers(database, read_stored_run(database, id, rest),
                                 {ancestry, ancestry->run(id)}, true));
  }
  return join_parts(std::move(parts));
}

std::vector<StandingFinding> read_standing_findings(Database& database, const Lineage& lineage) {
  const std::string& library = lineage.head().library;
  const Mutes mutes = read_mutes(database, library);
  std::vector<StandingFinding> findings;
  const auto add = [&](const KnownCase& known, OpenFinding open, const History& history,
                       bool is_decision) {
    if (is_decision && acceptance_of(open.entry.decision.value(), history)) return;
    if (!is_decision && open.entry.result.verdict != Verdict::kSlower)
      open.opened = first_run_like_latest(history);
    findings.push_back({std::move(open), is_decision, mute_of(known.name, mutes)});
  };
  for_open_findings(database, lineage, cases_with_findings(database), add);
  for (StandingFinding& finding : findings) {
    // An imported slowdown is confirmed some runs after it began.
    if (const std::int64_t since = finding.entry.result.since; since != 0)
      finding.opened = find_part(database, since, library);
    finding.last_good = last_good_run(database, lineage, finding);
  }
  return findings;
}

std::vector<RunOverview> read_overviews(Database& database, std::optional<std::int64_t> limit,
                                        const std::optional<Strictness>& strictness) {
  std::vector<RunOverview> overviews;
  std::set<std::int64_t> numbers;
  const auto ancestry = read_ancestry(database);
  for (const RunHeading& heading : ancestry->runs()) {
    if (std::ssize(overviews) == limit) break;
    if (!numbers.insert(heading.number).second) continue;
    std::map<Verdict, std::int64_t> rest;
    Run run = read_as_it_ended(database, ancestry, heading.number, &rest);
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
    const std::vector<Lineage> lineages =
        lineages_in_view(read_ancestry(database), query.viewpoint, query.library, query.label);
    const std::map<std::int64_t, OpenFindings> open = open_findings_by_run(database, lineages);
    std::map<std::int64_t, const Lineage*> lineage_of;
    const std::vector<RunHeading> headings = runs_in_view(lineages, query, lineage_of);
    for (std::size_t i = 0; const Relevance relevance : relevance_of(headings)) {
      const RunHeading& heading = headings[i++];
      const Lineage& lineage = *lineage_of.at(heading.id);
      // What a descendant has accepted is settled for it, too.
      const auto read = [&] {
        return heading.command == "run"
                   ? with_waivers(database, read_stored_run(database, heading.id), lineage)
                   : read_part(database, heading.id);
      };
      std::optional<Run> run;
      if (relevance == Relevance::kWhole || open.contains(heading.id)) run = read();
      if (run && relevance != Relevance::kWhole)
        run = excerpt_of(std::move(*run), open.at(heading.id));
      if (run) runs.emplace_back(std::move(*run)).strictness = query.strictness;
      if (relevance != Relevance::kFindingsAndDoubts) continue;
      const std::set<std::string> unsettled = unsettled_cases(database, heading.id, lineage);
      if (unsettled.empty()) continue;
      const std::optional<Run> part =
          query.strictness ? unsettled_part_of(read(), unsettled, *query.strictness) : std::nullopt;
      if (part) runs.push_back(*part);
      if (!part && !run) incomplete.push_back({heading.number, heading.library});
    }
  });
  if (runs.empty()) {
    // It throws if there are no runs at all.
    if (query.label.empty()) find_parts(database, std::nullopt);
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
