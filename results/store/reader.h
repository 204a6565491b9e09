#pragma once

#include "results/entry.h"
#include "results/store/writer.h"

namespace opbench::results {

// Returns the ids of a run's parts. Without a number, the run is the latest by date. Throws
// InputError if there is no such run. All other functions here take such an id for a run.
std::vector<std::int64_t> find_parts(Database& database, std::optional<std::int64_t> number);
// Throws InputError too if the run has several parts, and none is the library's.
std::int64_t find_part(Database& database, std::optional<std::int64_t> number,
                       const std::string& library);
std::int64_t number_of(Database& database, std::int64_t run);

RunInfo read_run_info(Database& database, std::int64_t run);

// The run has no waivers yet. With `rest`, it reads only the cases that are slower or have a gap,
// and the decisions that are not right. The other cases are counted in `rest` by verdict.
Run read_stored_run(Database& database, std::int64_t id,
                    std::map<Verdict, std::int64_t>* rest = nullptr);

// The latest run comes first.
std::vector<RunHeading> read_headings(Database& database);

// Returns those of them that are a `run` of a project's subject.
std::vector<RunHeading> read_project_headings(Database& database);

// Returns the number of the latest run with this label.
std::optional<std::int64_t> find_labelled_run(Database& database, const std::string& label);

// Returns the latest run in which the case had a baseline, unless `number` is given, and the case's
// name. The pattern must match one name. Throws InputError.
std::pair<std::int64_t, std::string> find_paired_case(Database& database, std::string pattern,
                                                      std::string library,
                                                      std::optional<std::int64_t> number);

// Returns the number of the latest `run` that is not merged. An empty or zero argument matches
// every run.
std::optional<std::int64_t> find_run_to_resume(Database& database, const std::string& library,
                                               const std::string& label, Shard shard);

// Returns the cases without a final verdict, in the order that they were planned in.
std::vector<Planned> read_pending(Database& database, std::int64_t run);

// Returns the samples that are kept of a run, by case name.
std::map<std::string, std::vector<double>> read_samples(Database& database, std::int64_t run);

std::vector<Dependency> read_dependencies(Database& database, std::int64_t run);

// Returns the decisions whose regions this run has measured.
std::vector<Decision> read_audited_decisions(Database& database, std::int64_t run);

}  // namespace opbench::results
