#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/run.h"
#include "results/store/sqlite.h"

// What a run still has to measure, and what has waited longest to be.
namespace opbench::results {

struct Planned {
  Axes axes;
  std::optional<double> threshold = {};  // If it is not the run's.
};

// The cases without a final verdict, in the order that they were planned in.
std::vector<Planned> read_agenda(Database& database, std::int64_t run);

// The latest `run` that is not merged and agrees with these. What is empty or zero agrees with all.
std::optional<std::int64_t> find_run_to_resume(Database& database, const std::string& library,
                                               const std::string& label, Shard shard);

struct LastLook {
  std::int64_t run = 0;  // The latest that did not leave it out; 0 if there was none.
  bool was_red = false;  // Slower, failed, or wrongly decided.
};

LastLook last_look_at(Database& database, const std::string& library, const std::string& name);

}  // namespace opbench::results
