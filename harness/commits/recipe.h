#pragma once

#include "harness/commits/worktree.h"
#include "harness/subjects/subject.h"

namespace opbench::harness {

// A recipe says how a subject is built from any commit. Its paths are as the user would type them.
struct Recipe {
  std::string command;         // It is a shell command. A script may need none.
  std::filesystem::path file;  // The command makes this file.
  SubjectOptions options;
};

// A path into the user's checkout means the same place in the worktree.
std::filesystem::path place_in(const Worktree& tree, const Checkout& checkout,
                               const std::filesystem::path& file);

// Returns the options under which any commit's script imports that commit's own packages, in place
// of those in the checkout that this subject found.
SubjectOptions options_for_commits(const Subject& subject, const Checkout& checkout);

// The build succeeded, but the commit has no such subject.
class SubjectNotBuilt : public InputError {
 public:
  using InputError::InputError;
};

// Builds what the worktree has checked out, and leaves the user's environment as it was. Throws
// InputError if it does not build, and std::runtime_error if the result has the checkout's code.
std::unique_ptr<Subject> build_subject(Worktree& tree, const Checkout& checkout,
                                       const Recipe& recipe, const ProcessOptions& workers);

// Returns a library of the system that changed between two builds, and that the first has no copy
// of, or else empty text.
std::string replaced_library(const results::Artifact& first, const results::Artifact& second);

}  // namespace opbench::harness
