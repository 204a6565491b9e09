#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/process/temporary_folder.h"

namespace opbench::harness {

// This is the git checkout around the working directory. It is only read.
struct Checkout {
  std::filesystem::path root;
  std::filesystem::path prefix;  // It leads from the root to the working directory.

  // Throws InputError if there is none.
  static Checkout find();

  // Both throw InputError.
  std::string commit_of(const std::string& revision) const;
  void check_order(const std::string& good, const std::string& bad) const;

  std::string subject_of(const std::string& commit) const;
};

// This is a second worktree of that repository, in a temporary folder. The destructor removes both.
class Worktree {
 public:
  Worktree(const Checkout& checkout, const std::string& commit);
  Worktree(const Worktree&) = delete;
  Worktree& operator=(const Worktree&) = delete;
  ~Worktree();

  std::filesystem::path path() const { return folder_.path() / root_.filename(); }
  // Returns a place for a file outside the tree.
  std::filesystem::path beside(const std::string& name) const {
    return folder_.path() / ("." + name);
  }

  // Returns what git printed, and throws if it fails. The repository's hooks do not run.
  std::string git(const std::vector<std::string>& arguments) const;

  // Runs a shell command in the worktree's counterpart of the working directory. Returns empty
  // text, or how the command failed, with the most telling line of its output. Throws Interrupted.
  std::string run(const std::string& command) const;

 private:
  void remove() const;

  std::filesystem::path root_;
  std::filesystem::path prefix_;
  TemporaryFolder folder_{"opbench-bisect"};
};

}  // namespace opbench::harness
