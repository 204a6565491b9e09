#pragma once

#include "harness/cases/target.h"
#include "harness/cli/command.h"

// `run` and `list` take several subjects: from the options, or else from the project's file.
namespace opbench::harness {

// Returns the root of the project whose subjects are meant, or an empty path.
std::filesystem::path project_of(const Arguments& arguments);

// Returns a target for each --lib and --program, or else for the built-in library.
std::vector<Target> named_targets(const Arguments& arguments, const Suite& suite);

// A project's targets have paths that are relative to its root. Throws InputError.
std::vector<Target> targets_of(const Arguments& arguments);

}  // namespace opbench::harness
