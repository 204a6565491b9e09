#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "harness/commits/environment.h"
#include "harness/process/temporary_folder.h"
#include "harness/system/checkout.h"
#include "harness/system/cmake_cache.h"

namespace opbench::harness {

// This is a second worktree of the checkout's repository, with its submodules, in a temporary
// folder. The destructor removes both, and undoes what a command has installed.
class Worktree {
 public:
  // Throws InputError if a submodule cannot be had.
  Worktree(const Checkout& checkout, const std::string& commit);
  Worktree(const Worktree&) = delete;
  Worktree& operator=(const Worktree&) = delete;
  ~Worktree();

  std::filesystem::path path() const { return folder_.path() / checkout_.root.filename(); }
  // Returns a place for a file outside the tree.
  std::filesystem::path beside(const std::string& name) const {
    return folder_.path() / ("." + name);
  }
  // Returns a message without the temporary folder, which is gone when the user reads it.
  std::string without_paths(std::string message) const;

  // Returns what git printed, and throws if it fails. The repository's hooks do not run.
  std::string git(const std::vector<std::string>& arguments) const;

  // Moves to a commit, unless it is there. What was built stays, except for the files that were
  // expected. Throws InputError if a submodule cannot be had.
  void check_out(const std::string& commit);
  // Notes a file that the builds make, so that one commit's does not pass for the next one's.
  void expect(const std::filesystem::path& file);

  // Call this for each candidate before the first command. The candidate then runs from copies,
  // which last as long as the worktree.
  void protect(results::Artifact& candidate) { environment_.protect(candidate); }
  Environment& environment() { return environment_; }

  // Runs a shell command in the worktree's counterpart of the working directory, once for each
  // commit. Returns empty text, or how the command failed, with the telling lines of its output.
  // Throws std::runtime_error if it built the checkout's sources instead, and Interrupted.
  std::string run(const std::string& command);

  // Gives the user the checkout's build again, if a command has installed the commit's. Such a
  // command then runs anew when it is next asked for. Throws std::runtime_error if that fails.
  void undo_installs();
  bool has_installed() const { return has_installed_; }

  // Finding them is slow, so the subjects of one build folder share them.
  std::map<std::filesystem::path, CMakeChoices> cmake_choices;

 private:
  void remove() const;

  Checkout checkout_;
  TemporaryFolder folder_{"opbench-bisect"};
  Environment environment_;
  std::string commit_;
  std::set<std::filesystem::path> expected_;
  std::map<std::string, std::string> failures_;  // It has each command that ran for this commit.
  bool has_installed_ = false;
};

}  // namespace opbench::harness
