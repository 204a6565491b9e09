#pragma once

#include "harness/measure/schedule.h"

namespace opbench::harness {

using Say = std::function<void(const std::string&)>;

// This is the request of any command that measures and stores a run.
struct RunRequest {
  Target target;
  std::filesystem::path database;
  std::string label;
  Schedule schedule;
  bool trust_archive = false;
  bool require_gpu = false;
  Say say;
  std::optional<results::Strictness> strictness = {};
  std::string build_command =
      {};  // It builds a commit that is compared with. CMake's is the default.
  bool samples_unchanged = false;  // Of the cases that have their baseline's code, few are timed.
  bool is_database_default = false;
};

// A plan holds all that a run needs from the database, so that measuring reads nothing.
struct Plan {
  RunInfo info;
  bool is_resumed = false;  // The info is that of a stored run, which goes on.
  std::vector<GroupRecord> groups = {};
  std::vector<CaseResult> settled = {};  // Their verdicts are known without measuring.
  InputPlan inputs = {};
};

struct Workload {
  std::vector<Group> groups;  // These belong to the target's shard.
  std::vector<Group> whole;   // These are the groups of all shards.
};

// Throws InputError as Subject::list() and Subject::check() do.
Workload workload_of(const Subject& subject, const Target& target, double memory_bytes);

// `origin` is where the subject was found.
RunInfo describe_run(const RunRequest& request, const Subject& subject,
                     const std::filesystem::path& origin, const std::vector<Group>& groups);

// Warns of a threshold in the request's suite whose pattern matches none of the cases.
void check_thresholds(const RunRequest& request, const std::vector<Group>& groups);

}  // namespace opbench::harness
