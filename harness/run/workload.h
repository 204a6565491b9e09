#pragma once

#include <filesystem>
#include <vector>

#include "harness/cases/expand.h"
#include "harness/cases/shards.h"
#include "harness/worker/worker.h"

namespace opbench::harness {

// What a command was asked to work on.
struct Target {
  std::filesystem::path library;
  Suite suite;
  Selection selectors;
  Split split = {};
};

struct Workload {
  Description library;
  std::vector<Group> groups;  // Of the target's shard,
  std::vector<Group> whole;   // and of all shards.
};

// Throws InputError if a case needs more than `memory_bytes`, or if it makes no sense to the
// worker's library and the user asked for it by name. An operator that was only swept along is
// skipped when its turn comes, unless that would leave nothing.
void check_needs(Worker& worker, const Target& target, const std::vector<Group>& groups,
                 double memory_bytes);

// The GPU that a library's cases would run on, or why those of `groups` cannot.
GpuReport find_gpu(const LibraryFile& library, const std::vector<Group>& groups,
                   const WorkerOptions& options);

bool has_gpu_cases(const std::vector<Group>& groups);

// Asks the library what it has and what the cases need. Throws InputError if the file is no
// library, nothing is selected, or check_needs() does.
Workload plan_workload(const Target& target, const WorkerOptions& options, double memory_bytes);

}  // namespace opbench::harness
