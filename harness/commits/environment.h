#pragma once

#include <map>

#include "harness/commits/python_overlay.h"
#include "harness/system/checkout.h"

namespace opbench::harness {

// This keeps the builds of other commits from replacing what the user has built and installed.
// Where a command installs all the same, it is run again in the checkout.
class Environment {
 public:
  // Copies are kept in the folder.
  Environment(Checkout checkout, std::filesystem::path folder);

  // Copies a candidate's files, and points it at the copies. A second call does nothing.
  void protect(results::Artifact& candidate);
  void protect_packages_of(const std::string& python);

  // Returns where the candidates' files were.
  const std::vector<std::filesystem::path>& candidates() const { return candidates_; }

  // Call this before a command runs, and give the command the variables.
  Variables prepare_for(const std::string& command);

  // Returns the interpreter that has what the commands installed for `python`.
  std::string interpreter_for(const std::string& python) const;

  // Returns whether the commands since the last restore() have installed anything for the user.
  bool is_changed() const;

  // Undoes that, and returns the commands that were undone. It ignores an earlier Ctrl-C. Throws
  // std::runtime_error if the other commit may still be installed.
  Values restore();

 private:
  Checkout checkout_;
  std::filesystem::path folder_;
  std::vector<std::filesystem::path> candidates_;
  std::vector<Dependency> installed_;  // These files of the candidates are no part of the checkout.
  std::optional<PythonOverlay> overlay_;
  Values commands_;
  std::map<std::string, std::string> stamps_;  // Each interpreter had this before those commands.
};

}  // namespace opbench::harness
