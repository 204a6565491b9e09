#pragma once

#include "results/judge/ancestry.h"
#include "results/judge/open_findings.h"
#include "results/judge/summary.h"
#include "results/store/sqlite.h"

// These functions read stored runs with their waivers.
namespace opbench::results {

// Both have the waivers that are in force today. Without a number, the run is the latest by date.
// Throws InputError if there is no such run.
Run read_run(Database& database, std::optional<std::int64_t> number);
Run read_part(Database& database, std::int64_t id);

// Returns a run with the waivers that it knew when it ended. `rest` is as for read_stored_run().
Run read_as_it_ended(Database& database, const std::shared_ptr<const Ancestry>& ancestry,
                     std::int64_t number, std::map<Verdict, std::int64_t>* rest = nullptr);

// This is a finding, a failure or a gap that nobody has fixed or accepted.
struct StandingFinding : OpenFinding {
  bool is_decision = false;
  std::optional<Waiver> mute = {};
  std::int64_t last_good = 0;  // It is 0 if no earlier run measured the case as sound.
};

std::vector<StandingFinding> read_standing_findings(Database& database, const Lineage& lineage);

// Returns what each of the latest `limit` runs said when it ended. The oldest comes first.
std::vector<RunOverview> read_overviews(Database& database, std::optional<std::int64_t> limit,
                                        const std::optional<Strictness>& strictness = {});

// An empty label or library matches every run.
struct GateQuery {
  std::string label = {};
  std::string library = {};
  std::optional<Strictness> strictness = {};
  Viewpoint viewpoint = {};
};

// Returns the run that gives the verdict when none is named. Throws InputError if no run matches.
Run read_gate(Database& database, const GateQuery& query);

}  // namespace opbench::results
