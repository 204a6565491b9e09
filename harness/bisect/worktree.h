#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace opbench::harness {

// The git checkout around the working directory. It is only read.
struct Checkout {
  std::filesystem::path root;
  std::filesystem::path prefix;  // The working directory, from the root.

  // Throws InputError if there is none.
  static Checkout find();

  // Both throw InputError.
  std::string commit_of(const std::string& revision) const;
  void check_order(const std::string& good, const std::string& bad) const;

  std::string subject_of(const std::string& commit) const;
};

// A second worktree of that repository, in a temporary folder. Both are gone when this is
// destroyed.
class Worktree {
 public:
  Worktree(const Checkout& checkout, const std::string& commit);
  Worktree(const Worktree&) = delete;
  Worktree& operator=(const Worktree&) = delete;
  ~Worktree();

  std::filesystem::path path() const { return folder_ / root_.filename(); }
  // A place for a file outside the tree.
  std::filesystem::path beside(const std::string& name) const { return folder_ / ("." + name); }

  // Returns what git printed, and throws if it fails. The repository's hooks do not run.
  std::string git(const std::vector<std::string>& arguments) const;

  // Runs a shell command in the counterpart of the working directory. Returns empty, or how it
  // failed, with the line of its output that says most. Throws Interrupted.
  std::string run(const std::string& command) const;

 private:
  void remove() const;

  std::filesystem::path root_;
  std::filesystem::path prefix_;
  std::filesystem::path folder_;
};

}  // namespace opbench::harness
