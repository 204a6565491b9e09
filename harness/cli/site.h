#pragma once

#include "harness/cli/command.h"
#include "results/site/repository.h"
#include "results/store/sqlite.h"

namespace opbench::harness {

void declare_repository(Options& options);

// Returns the links to --repository, or else to this checkout's origin if that has stored commits.
results::RepositoryLinks repository_of(const Arguments& arguments, results::Database& database);

}  // namespace opbench::harness
