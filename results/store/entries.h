#pragma once

#include <set>

#include "results/judge/ancestry.h"
#include "results/store/cases.h"

// These functions read the results of stored runs case by case, and keep their findings.
namespace opbench::results {

// Returns a case's history in a lineage's runs of one command, or of all if that is empty. With
// `from` it starts at that run, and a case with no result there counts as left out by the budget.
// Only one history may be alive at a time, and nothing may be written meanwhile.
History read_history(Database& database, std::int64_t case_id, const Lineage& lineage,
                     std::string_view command, std::optional<std::int64_t> from = {});

std::vector<Entry> read_entries(Database& database, std::int64_t run);

// Gives an imported result its verdict, which follows from the imports before it.
void store_verdict(Database& database, std::int64_t run, std::int64_t case_id, const CaseResult& c);
// Says why a stored result does not count as compared. Without a note it keeps its own.
void store_gap(Database& database, std::int64_t run, std::int64_t case_id, Gap gap,
               std::string_view note = "");

// Replaces what a run has made of a case's findings.
void store_findings(Database& database, std::int64_t run, std::int64_t case_id,
                    const std::vector<FindingState>& states);
void forget_findings(Database& database, std::int64_t run);

// Returns the cases that were ever slower, failed, unchecked or wrongly decided.
std::vector<KnownCase> cases_with_findings(Database& database);

// Returns the cases of a run that may open, fix or carry a finding, or only this one if it may.
std::vector<std::int64_t> cases_to_follow(Database& database, std::int64_t run,
                                          std::optional<std::int64_t> case_id = {});

// Returns the names of the cases that the run left uncompared, and no later run of the lineage has
// a result for.
std::set<std::string> unsettled_cases(Database& database, std::int64_t run, const Lineage& lineage);

}  // namespace opbench::results
