#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "harness/names.h"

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

// These return what git printed in a folder. The repository's hooks do not run. If git fails, the
// first returns nothing, and the others throw.
std::optional<std::string> ask_git(const std::filesystem::path& folder, const Values& arguments);
std::string run_git(const std::filesystem::path& folder, const Values& arguments);
// The arguments must include -z.
Values list_from_git(const std::filesystem::path& folder, const Values& arguments);

}  // namespace opbench::harness
