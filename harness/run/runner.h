#pragma once

#include "harness/plan/side.h"
#include "harness/run/recorder.h"
#include "harness/system/machine.h"

namespace opbench::harness {

// There is a request for each subject of a run. They differ only in their targets and limits.
using Requests = std::vector<RunRequest>;

// This is a subject that has been opened, with the cases that its request asks for.
struct Opened {
  RunRequest request;
  std::shared_ptr<Subject> subject;
  std::filesystem::path origin;  // Its file lies here.
  Workload workload = {};
  // If it was built in a worktree, these are the options that fit the user's checkout.
  std::optional<SubjectOptions> stated = {};
};

// Returns the subject as the candidate of a comparison.
Side side_of(const Opened& one);

// Lists each subject's cases. Of several subjects, those are left out that the selectors miss.
std::vector<Opened> with_workloads(std::vector<Opened> subjects,
                                   double memory_bytes = available_memory_bytes());

// A runner locks the database, or makes it, only once the input has proved good.
class Runner {
 public:
  explicit Runner(const RunRequest& request);

  LockedDatabase& locked();
  Database& database() { return locked().database(); }

  // Runs a project's build commands, and opens its subjects. A build that fails breaks the run.
  std::vector<Opened> open(const Requests& requests);

  // Measures the subjects against their baselines.
  results::Run start(std::vector<Opened> subjects);
  results::Run carry_out(std::vector<Part> parts);
  results::Run read(std::int64_t number);

 private:
  const RunRequest& request_;
  std::optional<LockedDatabase> locked_;
};

}  // namespace opbench::harness
