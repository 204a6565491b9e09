#pragma once

#include "harness/plan/plan.h"
#include "results/judge/placement.h"

// These functions find the runs that a new one descends from.
namespace opbench::harness {

// Returns the checkout that a subject was built from, or an empty path. It was found at `origin`.
std::filesystem::path checkout_of(const RunRequest& request, const Subject& subject,
                                  const std::filesystem::path& origin);

// The subjects of a run mostly share a checkout, so a locator reads each history once.
class Locator {
 public:
  explicit Locator(Database& database) : database_(database) {}

  // Returns the history of a run's commit, and gives the run its branch. A build that is known to
  // come from another commit is taken out of git instead.
  const results::GitHistory& locate(RunInfo& run, const RunRequest& request, const Subject& subject,
                                    const std::filesystem::path& origin);

 private:
  Database& database_;
  std::map<std::filesystem::path, results::GitHistory> histories_{{"", {}}};
};

// Stores where a run stands among the others, before it is stored itself.
Lineage place_run(Database& database, const RunInfo& run, const results::GitHistory& git);

// Warns if the lineage has runs, and git knows none of them to be of an ancestor.
void warn_of_presumption(const Lineage& lineage, const results::GitHistory& git, const Say& say);

}  // namespace opbench::harness
