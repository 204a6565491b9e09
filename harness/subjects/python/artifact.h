#pragma once

#include "harness/subjects/python/script.h"

namespace opbench::harness {

// The words of --with name packages, which the interpreter finds, and shared libraries.
struct Wanted {
  Values packages;
  Values libraries;
};

// Throws InputError if a path names nothing that a script can load.
Wanted sort_wanted(const Values& words, const std::filesystem::path& script);

// Describes the build of a script that was listed. It has what the file came with, what --with
// names, and the modules and libraries beside the script. All else that it loads is a dependency.
results::Artifact script_artifact(const BuildFile& file, const Script& script,
                                  const Values& wanted_libraries);

}  // namespace opbench::harness
