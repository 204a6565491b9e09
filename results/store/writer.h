#pragma once

#include <span>

#include "results/run.h"
#include "results/store/sqlite.h"

// These functions write the rows of a run. Those with a result return the row.
namespace opbench::results {

std::int64_t store_machine(Database& database, const Machine& machine);
std::int64_t find_machine(Database& database, const Machine& machine);  // It is 0 if unknown.

// The run is unfinished. It gets its UUID and start here, unless it is imported. With the id of a
// `sibling`, it becomes a further part of that run.
std::int64_t store_run(Database& database, RunInfo info, std::int64_t sibling = 0);

// A result that was stored before is replaced, and loses its decision. Only the first samples are
// stored, unless `keeps_all` is set.
std::int64_t store_result(Database& database, std::int64_t run, const std::string& library,
                          const CaseResult& c, bool keeps_all = false);

void store_baseline_run(Database& database, std::int64_t run, std::int64_t case_id,
                        std::int64_t baseline_run);
void store_decision(Database& database, std::int64_t run, std::int64_t case_id, const Decision& d);

struct Planned {
  Case id;
  std::optional<double> threshold = {};  // It is absent where the run's threshold holds.
  std::string baseline = {};             // This is the baseline's hash.
};

// A case is pending until it has its final verdict.
void store_pending(Database& database, std::int64_t run, const std::string& library,
                   std::span<const Planned> cases);
void clear_pending(Database& database, std::int64_t run, std::int64_t case_id);

void store_seconds(Database& database, std::int64_t run, double seconds);
void store_finish(Database& database, std::int64_t run);

// Copies a few of a run's times, once they are all there. They show the noise that cases share.
void store_noise_sample(Database& database, std::int64_t run);

}  // namespace opbench::results
