#pragma once

#include "harness/run/runner.h"

namespace opbench::harness {

// A commit gets a run, or else a reason why it has none.
struct CommitOutcome {
  std::string commit;
  std::optional<results::Run> run = {};
  std::string problem = {};
};

// Builds each commit of a range such as "v1.0..main" in a worktree, oldest first, and runs it
// against the baselines of its ancestors. It follows first parents, and leaves out the subjects
// that have a finished run at a commit.
void run_commits(Requests requests, const std::string& range,
                 const std::function<void(const CommitOutcome&)>& done);

}  // namespace opbench::harness
