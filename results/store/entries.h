#pragma once

#include <set>

#include "results/entry.h"
#include "results/store/cases.h"

// These functions read and amend the results of stored runs, case by case.
namespace opbench::results {

// Returns a case's history in the runs of one command, or of all if that is empty. With `from` it
// starts at that run, and a case with no result there counts as left out by the budget. Only one
// history may be alive at a time, and nothing may be written meanwhile.
History read_history(Database& database, std::int64_t case_id, std::string_view command,
                     std::optional<std::int64_t> from = {});

std::vector<Entry> read_entries(Database& database, std::int64_t run);

// Replaces an entry's verdict, with its evidence, or adds it. The case leaves the run's agenda.
void store_verdict(Database& database, const Entry& entry);

// Returns the cases that were ever slower, failed, unchecked or wrongly decided.
std::vector<KnownCase> cases_with_findings(Database& database);

// Returns the cases of a run that were not plainly compared, and those that it did not get to.
std::vector<std::int64_t> doubtful_cases(Database& database, std::int64_t run);

// Returns the names of the cases that the run left uncompared, and no later run has a result for.
std::set<std::string> unsettled_cases(Database& database, std::int64_t run);

}  // namespace opbench::results
