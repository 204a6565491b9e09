#pragma once

#include "harness/commits/worktree.h"

namespace opbench::harness {

// This is a CMake build folder of the checkout, which can be set up again in a worktree.
class CMakeBuild {
 public:
  CMakeBuild(Checkout checkout, std::filesystem::path folder);

  bool is_of_the_checkout() const;
  const CMakeCache& cache() const { return cache_; }

  // A cache does not say who set a value. So this configures a copy of the checkout afresh, until
  // that gives the same cache. Throws InputError if it cannot be configured, and Interrupted.
  CMakeChoices find_choices() const;

  // Returns the build folder's counterpart.
  std::filesystem::path folder_in(const Worktree& tree) const;

  // Returns the shell command that configures the worktree's sources in a folder.
  std::string configure_command(const Worktree& tree, const std::filesystem::path& folder,
                                const CMakeCache& settings) const;

  // Returns the cache of a folder that belongs to the worktree, with the checkout's paths.
  CMakeCache read_back(const Worktree& tree, const std::filesystem::path& folder) const;

 private:
  CMakeCache fetched_sources() const;
  CMakeCache lacking_in(const CMakeCache& fresh, const CMakeCache& passed, bool are_absent) const;
  void drop_derived(const Worktree& copy, CMakeChoices& choices) const;

  Checkout checkout_;
  std::filesystem::path folder_;
  std::filesystem::path source_;
  CMakeCache cache_;
};

}  // namespace opbench::harness
