#pragma once

#include "harness/bisect/worktree.h"
#include "harness/subjects/subject.h"

namespace opbench::harness {

// A recipe says how a subject is built from any commit. Its paths are as the user would type them.
struct Recipe {
  std::string command;         // It is a shell command.
  std::filesystem::path file;  // The command makes this file.
  SubjectOptions options;
};

// A path into the user's checkout means the same place in the worktree.
std::filesystem::path place_in(const Worktree& tree, const Checkout& checkout,
                               const std::filesystem::path& file);

// Returns the options under which any commit's script imports that commit's own packages, in place
// of those in the checkout that this subject found.
SubjectOptions options_for_commits(const Subject& subject, const Checkout& checkout);

// Returns the recipe that builds `file` in the worktree, with the settings of the CMake build
// folder that holds it. Throws InputError if none does.
Recipe recipe_from_cmake(const Worktree& tree, const Checkout& checkout,
                         const std::filesystem::path& file, const SubjectOptions& options);

// Builds what the worktree has checked out. Throws InputError if it does not build.
std::unique_ptr<Subject> build_subject(const Worktree& tree, const Checkout& checkout,
                                       const Recipe& recipe, const ProcessOptions& workers);

}  // namespace opbench::harness
