#pragma once

#include "harness/plan/plan.h"
#include "harness/run/locked_database.h"

namespace opbench::harness {

// A part is one subject's share of a run.
struct Part {
  RunRequest request;
  std::shared_ptr<Subject> subject = {};  // It may be null if the plan has nothing to measure.
  Plan plan = {};
};

// Stores all the plans as one run, measures them, and stores the results as they come. The parts
// share the first one's budget. Returns the run's number.
std::int64_t record(LockedDatabase& locked, std::vector<Part> parts);

}  // namespace opbench::harness
