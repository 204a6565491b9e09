#pragma once

#include <set>

#include "harness/project/discover.h"

// These functions use CMake's file API.
namespace opbench::harness {

// Asks CMake to describe its targets whenever it configures the folder.
void ask_for_targets(const std::filesystem::path& build_folder);

// Returns the benchmarks among them that the project's own files declare. Each has its target's
// name.
std::vector<FoundSubject> read_benchmark_targets(const std::filesystem::path& root,
                                                 const std::filesystem::path& build_folder,
                                                 const std::set<std::filesystem::path>& own);

}  // namespace opbench::harness
