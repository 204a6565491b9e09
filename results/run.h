#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "results/cases/case.h"
#include "results/explanation.h"
#include "results/input.h"
#include "results/region.h"
#include "results/trial.h"
#include "results/verdict.h"

namespace opbench::results {

// This is a kind of machine. It has no host name or clock speed, as those change nightly in CI.
struct Machine {
  std::string processor;
  std::string caches;
  int cores = 0;  // Only usable cores count.
  std::string gpu;
  std::string name = {};  // If it is given, kind() returns it.

  std::string kind() const;
};

// This is one build of a subject.
struct Build {
  std::string library;  // This name keys the baselines, for a subject of any kind.
  std::string hash;     // It is the hash of the build's file, or of its manifest if it has several.
  std::string compiler = {};
  std::string flags = {};
  std::string openmp_runtime = {};  // It is empty if the build uses none.
};

// A dependency is a shared library or a package that a subject loads, directly or not.
struct Dependency {
  std::string name;  // The loader is asked for this name, such as "libm.so.6".
  std::string path;  // A package may be a folder.
  std::string hash = {};
  std::string origin = {};  // If the path is that of a copy, the original lay here.

  bool operator==(const Dependency&) const = default;
};

// A process that asks for one of these paths gets the file that it maps to.
using Redirections = std::map<std::string, std::string>;

// This is a build's file, with its own shared libraries. It loads those, whatever its RPATH says.
// The file of a Python suite may be a folder.
struct BuildFile {
  std::string path;
  std::vector<Dependency> libraries = {};
  // These are not archived, so a baseline has its candidate's.
  std::string origin = {};         // The file lay here before it was copied.
  std::string interpreter = {};    // Only a script has one.
  Redirections redirections = {};  // They give a baseline its inputs, and outputs of its own.
  std::string called = {};  // A command may do other work under another name, so it keeps its own.

  // Returns what tells this build from another, whatever its redirections are.
  Values identity() const;
};

// Returns the entry with this name, or null.
const Dependency* find_named(const std::vector<Dependency>& dependencies, const std::string& name);

// An artifact is a build as it is now: its file, and all that it loads.
struct Artifact {
  Build build;
  BuildFile file = {};
  std::vector<Dependency> dependencies = {};
  std::string isa = {};
  int max_threads = 1;
  std::string kind = "an operator library";  // Builds of different kinds share no case.
  bool runs_apart = false;                   // It cannot share a process with another build.
};

inline constexpr const char* kDefaultPython = "python3";

// This is what the command line says of a subject, besides its file.
struct SubjectOptions {
  std::string option = {};  // It is "lib" or "program" if that option named the file.
  std::string name = {};
  Values with = {};
  Values arguments = {};
  bool omp_audit = false;
  std::string python = {};
  std::string directory = {};  // Its processes start here. By default they start where we are.
  std::string build = {};      // This shell command builds it. CMake's is the default.
  bool is_of_project = false;  // opbench.toml lists it under its name.
  std::string kind = {};       // It is a word of --as. A program's is recognised if it is empty.
  std::string prepare = {};    // This shell command runs, untimed, before each run of a command.
  std::string input = {};      // A command reads this file as its standard input.

  bool operator==(const SubjectOptions&) const = default;
};

// A base that begins with this is a commit, which is built as the candidate's file was.
inline constexpr std::string_view kCommitPrefix = "git:";

// These are the two sides of a `compare`, as the user named them.
struct Compared {
  std::string base;
  std::string candidate;
};

// A waiver is what someone said to excuse a finding.
struct Waiver {
  // kShared is a wrong decision that the base of a comparison makes too.
  enum class Kind { kAccepted, kMuted, kExpired, kShared };

  Kind kind = Kind::kAccepted;
  std::string who;
  std::string reason;
  std::string until = {};  // This is the last day of a mute.
};

// Returns whether a finding with this waiver leaves the run clean.
inline bool holds(const std::optional<Waiver>& waiver) {
  return waiver && waiver->kind != Waiver::Kind::kExpired;
}

struct Limits {
  double threshold = 0.03;      // A smaller change does not count.
  double omp_tolerance = 1.25;  // A greater regret does not pass.
};

// This is what a run must meet, unless --no-strict is given. It comes from the command line, and is
// not stored.
struct Strictness {
  double max_inconclusive = 0.2;  // It is a share of the cases that were not skipped.
};

// This is the process's exit status. A greater one outranks a lesser.
enum class Status { kClean = 0, kFindings = 1, kBadInput = 2, kBroken = 3 };

// A shard is part `number` of `count`, from 1. A merged run has only a count, a plain run neither.
struct Shard {
  int number = 0;
  int count = 0;

  bool operator==(const Shard&) const = default;
};

// Each way of timing has a number, since times from two ways need not agree. The first left out
// rare costs, waits and the garbage collector.
inline constexpr int kTiming = 2;

// A run has a part for each of its subjects. This describes one part.
struct RunInfo {
  std::int64_t id = 0;      // It is the part's row, by which other rows refer to it.
  std::int64_t number = 0;  // People know the whole run by this.
  std::string uuid;
  std::string started;   // It is in UTC, as ISO 8601.
  std::string finished;  // It is empty until every case has its verdict.
  double seconds = 0;
  std::string command = "run";
  std::string suite;
  std::string label;
  std::string git_commit;
  bool git_dirty = false;
  // It is empty for a detached HEAD, and absent unless the run's ancestors were looked up in git.
  std::optional<std::string> git_branch;
  Machine machine;
  Build build;
  std::string library_path;  // It is empty for the built-in library.
  SubjectOptions subject;
  std::string isa;
  std::string openmp_settings;
  Limits limits;
  std::int64_t planned_cases = 0;
  std::string version;  // This is the version of opbench.
  int timing = kTiming;
  std::string account;      // This login made the run. Old runs and imports have none.
  double yardstick_ns = 0;  // A fixed loop took this long, which shows the machine's own speed.
  std::vector<Dependency> dependencies;
  std::optional<Compared> compared;
  std::string gpu_problem;  // This says why the run had no GPU, though it required one.

  std::string plan;  // It identifies the list of cases, over all shards if there are any.
  Shard shard;
  std::vector<int> missing_shards;  // These shards of a merged run are absent or unfinished.

  bool is_imported() const { return command == "import"; }
};

struct CaseResult {
  std::string name;
  Parameters params = {};
  Verdict verdict = Verdict::kNew;
  Evidence evidence = Evidence::kNone;
  std::string note = {};             // It gives the reason for a verdict that needs one.
  std::optional<double> value = {};  // It is for one call, in the unit of the case's metric.
  int threads_used = 0;
  std::string route = {};
  std::int64_t bytes = 0;                // One call moves this many bytes.
  std::optional<Interval> ratio = {};    // It is this build's time over the baseline's.
  std::string baseline = {};             // This is the baseline's hash.
  std::vector<Trial> trials = {};        // They are stored, but not read back with a run.
  std::optional<double> threshold = {};  // It is absent where the run's threshold holds.
  std::optional<Waiver> waiver = {};
  std::optional<double> copy_ns = {};  // A copy of as many bytes on its GPU takes this long.
  Gap gap = Gap::kNone;
  Counters counters = {};
  Roofline roofline = {};
  std::optional<double> baseline_value = {};  // Only a count has one.
  std::string baseline_commit = {};           // Only a run that was read has it.
  // It is null if the case was not watched. It is stored, but not read back with a run.
  std::shared_ptr<const UsedFiles> files = {};

  bool is_provisional = false;  // Its group awaits another process. A run is read without this.
  std::int64_t since = 0;       // An imported slowdown began in the run of this number.
  std::string library = {};     // It names the subject, if the run has several.

  std::optional<double> time_ns() const { return is_count(params) ? std::nullopt : value; }
};

// A decision is the choice that auto made in one case, judged against always and never.
struct Decision {
  std::string name;  // The name and the parameters are those of the auto case.
  Parameters params;
  double always_ns = 0;
  double auto_ns = 0;
  double never_ns = 0;
  int threads_used = 1;
  Interval regret = {};
  Ruling verdict = Ruling::kInconclusive;
  std::optional<bool> success = {};  // It follows MXNet's rule, and is absent on untrusted cores.
  std::string note = {};
  std::optional<Waiver> waiver = {};
  std::string library = {};          // It names the subject, if the run has several.
  std::vector<Region> regions = {};  // Only an audited case has any.

  bool has_wrong_regions() const { return std::ranges::any_of(regions, &Region::is_wrong); }
};

inline std::string with_library(const std::string& library, const std::string& name) {
  return library.empty() ? name : library + ": " + name;
}

// These return a name that no other case of the run has.
std::string full_name(const auto& item) { return with_library(item.library, item.name); }
inline std::string full_name(const Explanation& one) {
  return with_library(one.library, one.id.name);
}

// In a shift, most cases moved together and stayed at the new level.
struct Shift {
  std::int64_t run = 0;  // This is the first run at the new level.
  double ratio = 1;
};

// This is another run that counts towards the same verdict, and is not a plain PASS.
struct OtherRun {
  std::int64_t number = 0;
  std::string library;
  Status status = Status::kClean;
};

struct Run {
  RunInfo info;
  std::vector<CaseResult> cases;
  std::vector<Decision> decisions;
  std::optional<Shift> shift = {};        // Only an imported run has one.
  std::vector<CaseResult> left_out = {};  // The budget left no time for these cases.
  std::optional<Strictness> strictness = {};
  std::vector<OtherRun> others = {};
  std::vector<Explanation> explanations = {};  // They are made on request, and not read back.
  bool is_excerpt = false;  // It holds only what no later run has measured again.
  // A run of several subjects has each one's here, and `info` sums them up.
  std::vector<RunInfo> parts = {};

  const RunInfo& info_of(const std::string& library) const;
};

// Makes one run of its parts. There must be at least one.
Run join_parts(std::vector<Run> parts);

}  // namespace opbench::results
