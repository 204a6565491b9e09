#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "harness/commits/worktree.h"
#include "harness/plan/plan.h"

namespace opbench::harness {

// A side is the base or the candidate of a comparison.
struct Side {
  std::string name;  // It is a file or a run's number, which a command accepts again.
  std::filesystem::path file = {};  // This is its subject's. A stored run has none.
  results::Build build = {};
  std::shared_ptr<Subject> subject = {};  // It is null if the build must not be loaded.
  // This says why there is no subject, or else which dependency has changed since the side's run.
  results::BlindSpot blind_spot = {};
  // Only a stored run or a result file has these. The maps are keyed by case name.
  std::optional<RunInfo> run = {};
  std::map<std::string, CaseResult> timed = {};  // An import has its failed and skipped cases too.
  std::map<std::string, results::Decision> wrong_decisions = {};

  // These give its cases their own inputs. A side that is a plain file has none yet.
  VersionOf versions = {};

  bool has(const Case& c) const;
  // It is another tool's results, which come without a build.
  bool is_imported() const { return build.hash.empty(); }
};

// `word` is a run's number, a subject's file, a result file, a run's label, or "builtin". If the
// request names a script, it is an interpreter. It writes nothing, and throws InputError.
Side find_side(const std::string& word, const RunRequest& request);

Side side_of_file(const std::filesystem::path& file, const RunRequest& request,
                  const std::string& python = "");

// Both sides need the worktree for as long as they live. If there is one already, it is used again.
// Throws as build_subject() does.
Side side_of_commit(const std::string& word, const Side& candidate, const RunRequest& request,
                    std::optional<Worktree>& tree);

// Returns the folder that holds the file of a side that is no stored run.
std::filesystem::path folder_of(const Side& side);

// Two builds may find the same shared library, as when a build was copied but its RUNPATH
// still points into the build tree. A side that has a copy beside its file gets that copy. Returns
// a blind spot if both sides still load the same file.
results::BlindSpot separate_dependencies(Side& base, Side& candidate, const RunRequest& request);

}  // namespace opbench::harness
