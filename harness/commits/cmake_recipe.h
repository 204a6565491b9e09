#pragma once

#include "harness/commits/recipe.h"

namespace opbench::harness {

// Returns the recipe that builds the candidate's `file` in the worktree. It has what the user chose
// for the CMake build folder that holds the file, and the commit's own defaults. Throws InputError
// if no such folder does.
Recipe recipe_from_cmake(Worktree& tree, const Checkout& checkout,
                         const std::filesystem::path& file, const results::Artifact& candidate,
                         const SubjectOptions& options);

// Each of these is a sentence about one setting whose default differs in the worktree's commit.
struct ChangedDefaults {
  Values compared;  // Each side has its own default.
  Values hidden;    // The candidate has the commit's default, perhaps from an old cache.
};

// Call this once that recipe has been built.
ChangedDefaults find_changed_defaults(const Worktree& tree, const Checkout& checkout,
                                      const std::filesystem::path& file);

}  // namespace opbench::harness
