#pragma once

#include "harness/process/loader.h"

namespace opbench::harness {

// Describes the build at `origin`, which was seen to load `loaded`. Its own shared libraries are
// those outside the system's folders, those that it was given, and those that --with names. Throws
// InputError if --with names no shared library.
results::Artifact artifact_of(const BuildFile& origin, const std::vector<Dependency>& loaded,
                              results::Build build, const SubjectOptions& options);

// Returns the shared library that a word of --with names. The word is a path from here or from the
// subject's folder, or the name of a loaded library.
Dependency find_wanted(const std::string& word, const std::filesystem::path& subject,
                       const std::vector<Dependency>& loaded);

}  // namespace opbench::harness
