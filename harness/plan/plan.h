#pragma once

#include "harness/measure/schedule.h"
#include "results/judge/placement.h"
#include "results/judge/renames.h"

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
  bool samples_unchanged = false;  // Of the cases that have their baseline's code, few are timed.
  bool is_database_default = false;
  std::filesystem::path checkout = {};  // If we have built the subject ourselves, it was from this.
  bool is_whole_project = false;        // No option leaves out any of its subjects or cases.
};

// A plan holds all that a run needs from the database, so that measuring reads nothing.
struct Plan {
  RunInfo info;  // If it has an id, it is that of a stored run, which goes on.
  std::vector<GroupRecord> groups = {};
  std::vector<CaseResult> settled = {};  // Their verdicts are known without measuring.
  InputPlan inputs = {};
  std::vector<results::Rename> renames = {};
  std::vector<results::Trailer> trailers = {};  // These may approve its findings.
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

// Returns the part of a run for a subject that its project no longer has.
RunInfo describe_absent(RunInfo sibling, const std::string& library);
inline std::string describe_absence(const std::string& library) {
  return "the project no longer lists " + library + ", and its baselines are kept under that name";
}

// Many operators are bound by memory, so an equal time is no sign that two of them are one.
inline bool can_follow(const results::Rename& rename, const Subject& subject) {
  return !rename.is_guessed || subject.artifact.runs_apart;
}

// Warns of a threshold in the request's suite whose pattern matches none of the cases.
void check_thresholds(const RunRequest& request, const std::vector<Group>& groups);

}  // namespace opbench::harness
