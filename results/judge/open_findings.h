#pragma once

#include <functional>
#include <set>
#include <tuple>

#include "results/entry.h"

// A finding stays open from run to run, until it is measured as mended or is accepted.
namespace opbench::results {

// Completes the first entry of a history from the earlier ones. The entry inherits a slowdown or a
// wrong decision that it has not measured as mended. A skipped case becomes unchecked if this kind
// of machine timed it before. Returns nothing if the entry stays as it is.
std::optional<Entry> carry_forward(const History& history);

// Returns the entry that holds the case's open slowdown, failure or gap, or null.
const Entry* open_result(const History& history);
const Entry* open_decision(const History& history);

// A case is retired if it was missing when it was last looked for, and someone accepted that.
bool is_retired(const History& history);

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
