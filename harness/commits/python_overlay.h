#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "harness/process/subprocess.h"

namespace opbench::harness {

// An overlay is a virtual environment that sees all packages of the python3 in PATH. What pip
// installs into it hides those, and leaves them as they are.
class PythonOverlay {
 public:
  // Returns nothing if there is no such interpreter, or if it cannot make an environment.
  static std::optional<PythonOverlay> make(const std::filesystem::path& folder);

  // With these, a command's `pip` and `python` are the overlay's.
  Variables variables() const;

  // Returns the overlay's interpreter if it has packages that `python` would have got, or else
  // that.
  std::string in_place_of(const std::string& python) const;

 private:
  std::filesystem::path folder_;
  std::filesystem::path packages_;
};

// Returns text that changes whenever a package is installed for the interpreter, or removed.
std::string stamp_of_packages(const std::string& python);

}  // namespace opbench::harness
