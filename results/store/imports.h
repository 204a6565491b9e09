#pragma once

#include "results/exchange/imported.h"
#include "results/store/sqlite.h"

namespace opbench::results {

std::optional<std::int64_t> find_run(Database& database, const std::string& uuid);

// Call it in a transaction, with the import's date set. Cases are `new` until judge_imports() runs.
std::int64_t store_imported(Database& database, const Imported& imported,
                            const std::string& version);

// Returns a program's imported runs on a kind of machine, latest first.
std::vector<std::int64_t> latest_imports(Database& database, const std::string& library,
                                         const std::string& machine);

// Returns whether any of those runs has a case whose name starts so.
bool has_imported_prefix(Database& database, const std::string& library, const std::string& machine,
                         const std::string& prefix);

// Returns whether a run's file had this case.
bool has_imported_case(Database& database, std::int64_t run, const std::string& library,
                       const std::string& name);

// Gives a result to another case, with its repetitions, counters and acceptances. Call it in a
// transaction, and renew_noise_sample() afterwards.
void rename_result(Database& database, std::int64_t run, const std::string& library,
                   const std::string& from, const std::string& to);
void renew_noise_sample(Database& database, std::int64_t run);

void replace_results(Database& database, std::int64_t run, const std::string& library,
                     const std::vector<CaseResult>& cases);

// Moves a run's acceptances from each key to its value, all at once.
void move_acceptances(Database& database, std::int64_t run, const std::string& library,
                      const std::map<std::string, std::string>& moves);

// Returns a text that holds all that later imports take from the judgement of this one.
std::string read_judgement(Database& database, std::int64_t run);

// Takes back what was judged of an import, so that only what its file said is left.
void forget_verdicts(Database& database, std::int64_t run);

std::optional<Shift> read_shift(Database& database, std::int64_t run);
void store_shift(Database& database, std::int64_t run, const std::optional<Shift>& shift);

}  // namespace opbench::results
