#pragma once

#include <list>

#include "harness/inputs/tracker.h"
#include "harness/plan/side.h"

namespace opbench::harness {

// This opens a stored run's build again, and pairs its cases as that run did.
class StoredPairs {
 public:
  // Throws InputError if the build cannot be run.
  StoredPairs(const RunRequest& request, Database& database, const RunInfo& run);

  const Subject& subject() const { return *side_.subject; }

  // The pairing has the baseline's file, and gives both builds their inputs. Throws InputError.
  const results::CaseRecord& record_of(const CaseResult& stored);
  results::Build baseline_of(const CaseResult& stored) const;

 private:
  const Side* compared_base(const std::string& hash);
  VersionOf complete(const CaseResult& stored, results::CaseRecord& record);

  RunRequest request_;
  Database& database_;
  RunInfo run_;
  Lineage lineage_;
  Side side_;
  std::optional<Side> base_;
  std::map<std::string, Pairing> archived_;  // The keys are hashes.
  std::list<Tracker> trackers_;              // They hold the files that the pairings lead to.
  std::map<std::string, results::CaseRecord> records_;
};

}  // namespace opbench::harness
