#pragma once

#include "harness/subjects/python/script.h"

namespace opbench::harness {

// The words of --with name packages, which the interpreter finds, and shared libraries. Any
// other file is data, which is archived once a case reads it.
struct Wanted {
  Values packages;
  Values libraries;
};

// Throws InputError if a path names nothing.
Wanted sort_wanted(const Values& words, const std::filesystem::path& script);

// Describes the build of a script that was listed. It has what the file came with, what --with
// names, the packages that it imports, and the libraries beside it. All else is an input.
results::Artifact script_artifact(const BuildFile& file, const Script& script,
                                  const Values& wanted_libraries);

}  // namespace opbench::harness
