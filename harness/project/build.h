#pragma once

#include "harness/plan/plan.h"

namespace opbench::harness {

inline bool is_built_by_project(const SubjectOptions& options) {
  return options.is_of_project && !options.build.empty();
}

// Runs each build command of a project's subjects once, in the working directory. Throws
// std::runtime_error if one fails, or no longer makes its subject's file.
void build_project(const std::vector<RunRequest>& requests);

}  // namespace opbench::harness
