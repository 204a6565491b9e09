#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "results/axes.h"
#include "results/judge/estimate.h"
#include "results/trial.h"
#include "results/verdict.h"

namespace opbench::results {

// A kind of machine. Host names and clock speeds are left out: CI runners change them nightly.
struct Machine {
  std::string processor;
  std::string caches;
  int cores = 0;  // Usable ones.
  std::string gpu;
  std::string name = {};  // Stands for the kind, if given.

  std::string kind() const;
};

// One build of an operator library.
struct Build {
  std::string library;
  std::string hash;  // Of its file.
  std::string compiler = {};
  std::string flags = {};
  std::string openmp_runtime = {};  // Empty if it uses none.
};

// A shared library that an operator library loads, directly or not.
struct Dependency {
  std::string name;  // As it is asked for: "libm.so.6".
  std::string path;
  std::string hash = {};

  // Whether it lies in the system's folders, and so is no part of the code that is measured.
  bool is_of_the_system() const;
};

// The two sides of a `compare`, as they were named.
struct Compared {
  std::string base;
  std::string candidate;
};

// What someone said of a finding.
struct Waiver {
  // kShared is a wrong decision that the base of a comparison makes too.
  enum class Kind { kAccepted, kMuted, kExpired, kShared };

  Kind kind = Kind::kAccepted;
  std::string who;
  std::string reason;
  std::string until = {};  // The last day of a mute.
};

// Whether a finding with this waiver leaves the run clean.
inline bool holds(const std::optional<Waiver>& waiver) {
  return waiver && waiver->kind != Waiver::Kind::kExpired;
}

struct Limits {
  double threshold = 0.03;      // The least change that counts.
  double omp_tolerance = 1.25;  // The greatest regret that passes.
};

// What --strict asks of a run. It belongs to the question, and is not stored.
struct Strictness {
  double max_inconclusive = 0.2;  // A share of the cases that were not skipped.
};

// The process's exit status. A greater one outranks a lesser.
enum class Status { kClean = 0, kFindings = 1, kBadInput = 2, kBroken = 3 };

// Part `number` of `count`, from 1. A merged run has only the count, and a plain one neither.
struct Shard {
  int number = 0;
  int count = 0;

  bool operator==(const Shard&) const = default;
};

struct RunInfo {
  std::int64_t number = 0;
  std::string uuid;
  std::string started;   // UTC, ISO 8601.
  std::string finished;  // Empty until every case has its verdict.
  double seconds = 0;
  std::string command = "run";
  std::string suite;
  std::string label;
  std::string git_commit;
  bool git_dirty = false;
  Machine machine;
  Build build;
  std::string library_path;  // Empty for the built-in library.
  std::string isa;
  std::string openmp_settings;
  Limits limits;
  std::int64_t planned_cases = 0;
  std::string version;  // Of opbench.
  std::vector<Dependency> dependencies;
  std::optional<Compared> compared;
  std::string gpu_problem;  // Why the run had no GPU, though it required one.

  std::string plan;  // Stands for its list of cases; for a shard, that of all the shards.
  Shard shard;
  std::vector<int> missing_shards;  // Of a merged run: those that are absent or unfinished.

  bool is_imported() const { return command == "import"; }
};

struct CaseResult {
  std::string name;
  Axes axes;
  Verdict verdict = Verdict::kNew;
  Evidence evidence = Evidence::kNone;
  std::string note = {};  // The reason for a verdict that needs one.
  std::optional<double> time_ns = {};
  int threads_used = 0;
  std::string route = {};
  std::int64_t bytes = 0;                // Moved by one call.
  std::optional<Interval> ratio = {};    // Of this build's time to the baseline's.
  std::string baseline = {};             // That build's hash.
  std::vector<Trial> trials = {};        // Stored, but not read back with a run.
  std::optional<double> threshold = {};  // If it is not the run's.
  std::optional<Waiver> waiver = {};
  std::optional<double> copy_ns = {};  // Of a copy on its GPU that moves as many bytes.
  Gap gap = Gap::kNone;

  bool is_provisional = false;  // Its group awaits another process. Not read back.
};

// The choice that auto made in one case, against always and never.
struct Decision {
  std::string name;  // Of the auto case, as are the axes.
  Axes axes;
  double always_ns = 0;
  double auto_ns = 0;
  double never_ns = 0;
  int threads_used = 1;
  Interval regret = {};
  Ruling verdict = Ruling::kInconclusive;
  std::optional<bool> success = {};  // By MXNet's rule; absent if the cores were not trusted.
  std::string note = {};
  std::optional<Waiver> waiver = {};
};

// Most cases moved together, for good.
struct Shift {
  std::int64_t run = 0;  // The first at the new level.
  double ratio = 1;
};

// Another run that has a say in the same verdict, and is no bare pass.
struct OtherRun {
  std::int64_t number = 0;
  std::string library;
  Status status = Status::kClean;
};

struct Run {
  RunInfo info;
  std::vector<CaseResult> cases;
  std::vector<Decision> decisions;
  std::optional<Shift> shift = {};        // Of an imported run, while it is news.
  std::vector<CaseResult> left_out = {};  // The cases that a budget left no time for.
  std::optional<Strictness> strictness = {};
  std::vector<OtherRun> others = {};
  bool is_excerpt = false;  // It holds only what no later run has measured again.
};

}  // namespace opbench::results
