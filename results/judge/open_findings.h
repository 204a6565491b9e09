#pragma once

#include <functional>
#include <set>
#include <tuple>

#include "results/judge/ancestry.h"

// A finding stays open from run to run, until it is measured as fixed or is accepted.
namespace opbench::results {

// Returns what the first entry of a history makes of the case's findings. It opens or confirms what
// it has measured, fixes what it has shown to be gone, and carries what it could not decide.
std::vector<FindingState> advance_findings(const History& history);

// A skipped case is expected if this kind of machine timed it, and nobody accepted a skip since.
// The skip is the history's first entry.
bool is_expected(const History& history);

struct OpenFinding {
  std::int64_t opened = 0;  // This run was the first to find it.
  Entry entry;              // This one last measured it.
};

// Returns the open findings of a kind. A merge may join several. With `like`, only runs under its
// conditions count, since a decision is wrong only under those.
std::vector<OpenFinding> open_findings(const History& history, FindingState::Kind kind,
                                       const Entry* like = nullptr);

// Returns the case's open slowdowns, or else its failure or gap. Each run finds those two anew.
std::vector<OpenFinding> open_results(const History& history);

// A case is retired if someone accepted that it is missing, and it has not come back since.
bool is_retired(const History& history, const Ancestry& ancestry);

// Under a budget, the case with the least tuple runs first. Cases that were red lead, and muted
// ones come last. Within each group, the case that has waited longest leads.
using Urgency = std::tuple<bool, bool, std::int64_t>;
Urgency urgency_of(const History& history, bool is_muted);

// Returns the names that an import lacks and should have had. `earlier(i)` gives the results of the
// program's earlier imports, latest first. Each result that was accepted has a waiver.
std::set<std::string> vanished_cases(
    const std::vector<CaseResult>& tonight, std::size_t imports,
    const std::function<std::vector<CaseResult>(std::size_t)>& earlier);

}  // namespace opbench::results
