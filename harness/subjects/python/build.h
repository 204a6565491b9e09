#pragma once

#include "harness/process/mirror.h"
#include "harness/subjects/lazy_listing.h"
#include "harness/subjects/python/script.h"

namespace opbench::harness {

// This is one build of a script, ready to run. An installed package that is still there runs where
// it lies, and all others from a mirror.
class UnpackedBuild {
 public:
  // `today` has the packages as they were last seen. A baseline's script runs from the mirror too,
  // so that nothing which is cached under its name is the candidate's. So does any suite, which
  // may be a part of a package.
  UnpackedBuild(BuildFile file, bool is_baseline, const std::vector<Dependency>& today,
                const SubjectOptions& stated);

  // Finds its script, unless that is known already.
  void list(const results::Redirections& redirections, const ProcessOptions& options);

  // Returns how to start it. The options' watcher is told what belongs to the build.
  Executable executable(const results::Redirections& redirections,
                        const ProcessOptions& options) const;

  // Returns why the script cannot be loaded, or else empty text.
  const std::string& problem() const { return listed_.problem(); }

  std::string source;  // It is the path of its script or folder, as that was given.
  Script script;

 private:
  Mirror mirror_;
  Executable executable_;
  Values own_files_;
  LazyListing listed_;
};

// Returns the shared libraries in a package, without its extension modules.
std::vector<std::filesystem::path> libraries_in(const std::filesystem::path& package);

}  // namespace opbench::harness
