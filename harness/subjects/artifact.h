#pragma once

#include "harness/process/loader.h"

namespace opbench::harness {

// Describes the build at `origin`, which was seen to load `loaded`. Its own shared libraries are
// those outside the system's folders, those that it was given, and those that --with names. Throws
// InputError if --with names nothing.
results::Artifact artifact_of(const BuildFile& origin, const std::vector<Dependency>& loaded,
                              results::Build build, const SubjectOptions& options);

// Returns the file or folder that a word of --with names, as a path from here or from the subject's
// folder. It need not exist.
std::filesystem::path path_of_wanted(const std::string& word, const std::filesystem::path& subject);

// Returns the shared library that a word of --with names, by its path or as the loader knows it.
// Any other file or folder is data, which is archived once a case reads it. Throws InputError.
std::optional<Dependency> find_wanted(const std::string& word, const std::filesystem::path& subject,
                                      const std::vector<Dependency>& loaded);

}  // namespace opbench::harness
