#pragma once

#include <map>

#include "harness/process/subprocess.h"
#include "harness/system/checkout.h"

// These tell whether the build of a commit is really made from the checkout's sources.
namespace opbench::harness {

// Returns the files that differ between the checkout and a worktree of it, relative to their roots.
// Documentation is left out.
Values changed_sources(const Checkout& checkout, const std::filesystem::path& worktree);

// This sees which copy of each changed source is opened while a build runs.
class SourceWatch {
 public:
  // The checkout's own build has made the `candidates`.
  SourceWatch(Checkout checkout, std::filesystem::path worktree,
              const std::vector<std::filesystem::path>& candidates);

  // Call this once, after the command. Returns the evidence that it built the checkout, if any.
  std::string evidence_against(const std::string& command) const;

 private:
  void watch(const std::filesystem::path& file);
  bool names_changed_sources(const std::string& command) const;

  Checkout checkout_;
  std::filesystem::path worktree_;
  Values changed_;
  Values products_;  // Only a build in the checkout has a reason to open these.
  std::optional<Descriptor> events_;
  std::multimap<int, std::filesystem::path> watched_;
};

// Returns whether pip or its like has installed the package from one of the changed sources.
bool is_installed_from(const Dependency& package, const Checkout& checkout, const Values& changed);

}  // namespace opbench::harness
