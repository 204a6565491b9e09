#pragma once

#include <functional>

#include "results/entry.h"

// These functions say what `accept` and `mute` cover. Neither changes a stored verdict.
namespace opbench::results {

// An acceptance covers the accepted build's runs up to that time. Later runs have the new baseline.
std::optional<Waiver> acceptance_of(const Entry& entry, const History& history);

// An accepted decision passes while auto errs the same way: by going parallel, or staying serial.
// In an audited case, no further region may be wrong.
std::optional<Waiver> acceptance_of(const Decision& decision, const History& history);

// Each pattern comes with its last mute. The mute that lasts longest comes first.
using Mutes = std::vector<std::pair<std::string, Waiver>>;

// Returns the mute that lasts longest, even if it has expired.
std::optional<Waiver> mute_of(const std::string& name, const Mutes& mutes);

// Returns the acceptance of the history's first entry, or of the slowdown that this carries.
std::optional<Waiver> acceptance_of(const History& history);

// Leaves only the acceptances that a run knew when it ended.
void forget_later_acceptances(History& history, std::int64_t run);

// Returns the entries that `accept` acts on. With `is_named`, it considers only the named run's.
// `is_superseded` says whether later runs of the same library and machine have followed a run.
std::vector<Entry> acceptable_results(const History& history, bool is_named,
                                      const std::function<bool(std::int64_t)>& is_superseded);
std::optional<Entry> acceptable_decision(const History& history, bool is_named);

// A trailer approves what its commit has done, and no trouble with the archive or the machine.
bool can_be_approved(const CaseResult& result);

// A trailer is spent on the first run that decides a case at its commit or after. The history
// begins with tonight's entry. `has_commit` says whether a run descends from that commit.
bool is_spent(const History& history, const std::function<bool(std::int64_t)>& has_commit);

}  // namespace opbench::results
